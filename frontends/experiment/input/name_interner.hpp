#pragma once

#include <boost/json/monotonic_resource.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include <optional>
#include <span>
#include <vector>

namespace takt::frontend {

/// Numbers each distinct spelling of a name from 0, so that its entity is looked up only once. It
/// does not use the world, so it can run ahead of the simulation.
class NameInterner {
public:
    /// Equal texts get the same number, and different texts never do.
    std::uint32_t number_of(std::string_view text);

    /// A batched `number_of` whose cache misses overlap. The result is valid until the next call.
    std::span<const std::uint32_t> numbers_of(std::span<const std::string_view> texts);

    [[nodiscard]] std::size_t size() const { return by_digest_.size(); }

    void clear();

private:
    /// A header that is directly followed in memory by its text.
    struct Spelling {
        std::uint32_t number;
        std::uint32_t size;

        [[nodiscard]] std::string_view text() const {
            return {reinterpret_cast<const char*>(this + 1), size};
        }
    };

    std::uint32_t find_or_add(std::string_view text, std::uint64_t key);

    std::optional<boost::json::monotonic_resource> kept_{std::in_place};

    /// On a digest collision, a spelling is stored under the next free key.
    boost::unordered_flat_map<std::uint64_t, const Spelling*> by_digest_;

    // Scratch buffers for `numbers_of`, reused between calls.
    std::vector<std::uint64_t> digests_;
    std::vector<const Spelling*> guesses_;
    std::vector<std::uint32_t> numbers_;
};

}  // namespace takt::frontend
