#pragma once

// Encodes the contents of a section, as docs/format.md specifies them.

#include <takt/error.hpp>
#include <takt/value.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

namespace takt::detail {

/// Writes numbers, strings, types and values. A type's definition is written at its first use.
class Encoder {
public:
    void byte(std::uint8_t value) { *take(1) = static_cast<char>(value); }

    /// Writes a variable-length integer (LEB128).
    template <class Unsigned>
    void number(Unsigned value) {
        char* const start = room(sizeof value * 8 / 7 + 1);
        char* next = start;
        for (; value >= 0x80; value >>= 7U) {
            *next++ = static_cast<char>(value | 0x80U);
        }
        *next++ = static_cast<char>(value);
        size_ += static_cast<std::size_t>(next - start);
    }

    /// Writes the bytes as they are in memory. Used for hashes and floats.
    template <class T>
    void fixed(T value) {
        std::memcpy(take(sizeof value), &value, sizeof value);
    }

    void raw(std::string_view bytes) { bytes.copy(take(bytes.size()), bytes.size()); }

    void text(std::string_view bytes) {
        number(bytes.size());
        raw(bytes);
    }

    void entity(Entity handle) {
        number(handle.index + 1U);  // The null handle wraps round to 0.
        number(handle.generation);
    }

    void type(const TypeInfo& type);
    void value(const TypeInfo& type, const void* data);

    void typed_value(ValueView view) {
        type(info_of(view));
        value(info_of(view), view.data());
    }

    [[nodiscard]] std::string_view bytes() const { return {buffer_.data(), size_}; }

    /// Discards the bytes, but remembers which types have been defined.
    void clear() { size_ = 0; }

private:
    char* room(std::size_t size) {
        if (size > buffer_.size() - size_) [[unlikely]] {
            buffer_.resize(2 * (size_ + size));
        }
        return buffer_.data() + size_;
    }

    char* take(std::size_t size) {
        char* const start = room(size);
        size_ += size;
        return start;
    }

    void define(const TypeInfo& defined);
    void leaf(Kind kind, const void* value);
    void children(const TypeInfo& type, const void* data);

    std::string buffer_;
    std::size_t size_ = 0;
    boost::unordered_flat_map<std::uint64_t, std::size_t> type_numbers_;  // By shape hash.
    std::pair<std::uint64_t, std::size_t> last_type_;
};

/// Kinds are written as their numbers in `Kind`, so those are part of the format.
static_assert(static_cast<int>(Kind::decimal) == 12 && static_cast<int>(Kind::any) == 23);

/// How deeply the parts of a stored type or value may nest.
inline constexpr std::uint32_t max_nesting = 100;

}  // namespace takt::detail
