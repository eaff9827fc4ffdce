#include "base/types/key_words.hpp"

#include "base/types/canonical.hpp"
#include "base/types/numbers.hpp"

#include <algorithm>

namespace takt::detail {
namespace {

constexpr std::uint64_t top_bit = std::uint64_t{1} << 63U;

/// Adds `type` to the layout. Returns false if the words run out, or at a part of varying length.
bool add_key_parts(KeyLayout& layout, const TypeInfo& type, std::size_t offset) {
    if (type.kind == Kind::record) {
        return std::ranges::all_of(type.members, [&](const Member& field) {
            return add_key_parts(layout, *field.type, offset + field.offset);
        });
    }
    if (type.kind == Kind::enumeration) {
        return add_key_parts(layout, *type.element, offset);
    }
    if (type.kind == Kind::array && type.trivial) {
        for (std::size_t i = 0; i != type.length; ++i) {
            if (!add_key_parts(layout, *type.element, offset + i * type.element->size)) {
                return false;
            }
        }
        return true;
    }
    const std::size_t words = type.kind == Kind::decimal || type.kind == Kind::string ? 2 : 1;
    if (type.kind > Kind::enumeration || layout.width + words > max_key_words) {
        return false;
    }
    const auto at = static_cast<std::uint32_t>(offset);
    if (type.kind == Kind::decimal) {
        layout.parts.push_back({Kind::u64, 0, at + 8, top_bit});
        layout.parts.push_back({Kind::u64, 0, at, 0});
    } else if (type.kind == Kind::i64 || type.kind == Kind::fixed) {
        layout.parts.push_back({Kind::u64, 0, at, top_bit});
    } else if (type.kind == Kind::entity) {
        layout.parts.push_back({Kind::u64, 32, at, 0});
    } else {
        layout.parts.push_back({type.kind == Kind::boolean ? Kind::u8 : type.kind, 0, at, 0});
    }
    layout.width += words;
    return true;
}

}  // namespace

KeyLayout layout_of(const TypeInfo& key) {
    KeyLayout layout;
    layout.is_whole = add_key_parts(layout, key, 0);
    return layout;
}

bool string_words(const std::string& text, std::uint64_t* words) {
    constexpr std::size_t most = 15;
    std::array<char, most + 1> bytes{};
    std::memcpy(bytes.data(), text.data(), std::min(text.size(), most));
    words[1] = __builtin_bswap64(load<std::uint64_t>(bytes.data()));
    words[0] = __builtin_bswap64(load<std::uint64_t>(&bytes[8])) | std::min(text.size(), most + 1);
    return text.size() <= most;
}

std::uint64_t number_word(Kind kind, const void* number) {
    return with_number(kind, [&](auto zero) {
        using Number = decltype(zero);
        const auto value = load<Number>(number);
        if constexpr (std::is_floating_point_v<Number>) {
            return static_cast<std::uint64_t>(rank_of(value)) ^ top_bit;
        } else {
            return static_cast<std::uint64_t>(value) ^ (std::is_signed_v<Number> ? top_bit : 0);
        }
    });
}

}  // namespace takt::detail
