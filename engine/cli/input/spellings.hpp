#pragma once

#include "types/digest.hpp"

#include <takt/detail/arena.hpp>

#include <boost/unordered/unordered_flat_set.hpp>

namespace takt::detail {

/// Numbers the ways in which a file writes names, from 0, so that each is made into an entity only
/// once. It knows nothing of the world, and so can work ahead of it.
class Spellings {
public:
    std::uint32_t number_of(std::string_view text) {
        const auto found = known_.find(text);
        return found != known_.end() ? found->number : add(text);
    }

    [[nodiscard]] std::size_t size() const { return known_.size(); }

    void clear() {
        known_.clear();
        texts_.reset();
    }

private:
    struct Spelling {
        const char* text;
        std::uint32_t size;
        std::uint32_t number;

        operator std::string_view() const { return {text, size}; }
    };

    struct Hash {
        using is_transparent = void;
        using is_avalanching = void;

        std::size_t operator()(std::string_view text) const { return digest(text); }
    };

    struct Same {
        using is_transparent = void;

        bool operator()(std::string_view a, std::string_view b) const { return a == b; }
    };

    std::uint32_t add(std::string_view text) {
        const auto number = static_cast<std::uint32_t>(known_.size());
        known_.insert({texts_.copy(text).data(), static_cast<std::uint32_t>(text.size()), number});
        return number;
    }

    Arena texts_;
    boost::unordered_flat_set<Spelling, Hash, Same> known_;
};

}  // namespace takt::detail
