#pragma once

#include <takt/detail/arena.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

#include <span>

namespace takt::detail {

/// Numbers the ways in which a file writes names, from 0, so that each is made into an entity only
/// once. It knows nothing of the world, and so can work ahead of it.
class Spellings {
public:
    /// Equal texts have one number, and different texts never do.
    std::uint32_t number_of(std::string_view text);

    /// The same for many, which wait for memory together. The result is good until the next call.
    std::span<const std::uint32_t> numbers_of(std::span<const std::string_view> texts);

    [[nodiscard]] std::size_t size() const { return by_digest_.size(); }

    void clear();

private:
    /// Its text follows it in memory.
    struct Spelling {
        std::uint32_t number;
        std::uint32_t size;

        [[nodiscard]] std::string_view text() const {
            return {reinterpret_cast<const char*>(this + 1), size};
        }
    };

    std::uint32_t find_or_add(std::string_view text, std::uint64_t key);

    Arena kept_;

    /// A spelling whose digest is taken is under the next key that is free.
    boost::unordered_flat_map<std::uint64_t, const Spelling*> by_digest_;

    // The steps of `numbers_of`, which keep their memory.
    std::vector<std::uint64_t> digests_;
    std::vector<const Spelling*> guesses_;
    std::vector<std::uint32_t> numbers_;
};

}  // namespace takt::detail
