#pragma once

// Compares values, worlds and writes by name, so the two sides need not share their types.

#include "persistence/world_codec.hpp"
#include "transaction/trace.hpp"

#include <takt/comparison.hpp>

#include <algorithm>

namespace takt::detail {

/// The low 32 bits of each store's hash, summed by `name_of_store`. Zero sums are omitted.
using PartHashes = std::map<std::string, std::uint32_t>;

PartHashes part_hashes_of(const World& whole, const MailboxReaders& readers);
PartHashes without_zeros(PartHashes parts);

/// Either value may be empty.
bool same_value(ValueView a, ValueView b);

/// Adds to `into.fields` each field that differs. `row` says where the two values are.
void compare_values(ValueView a, ValueView b, Difference row, Divergence& into);

/// Sets `into.fields`, and `into.types` if that is empty. Defined in compare_worlds.cpp.
void compare_worlds(const LoadedWorld& a, const LoadedWorld& b, Divergence& into);

std::vector<std::string> differing_types(const PartHashes& a, const PartHashes& b);

/// Formats an entity for `Difference::row`.
std::string row_of(const World& world, Entity entity);

/// The first mismatch of two traces: an entry that only one has, or that differs between them.
template <class Entry>
struct TraceMismatch {
    const Entry* first = nullptr;
    const Entry* second = nullptr;

    /// Returns the entry to blame. Prefers `second`, since that run's rules are available.
    [[nodiscard]] const Entry* culprit() const { return second != nullptr ? second : first; }
};

/// `same` tests for equal effect. `alike` tests for the same rule acting on the same target.
template <class Entry, class Same, class Alike>
TraceMismatch<Entry> find_mismatch(std::span<const Entry> first, std::span<const Entry> second,
                                   Same same, Alike alike) {
    const auto [a, b] =
        std::mismatch(first.begin(), first.end(), second.begin(), second.end(), same);
    if (a == first.end() || b == second.end() || alike(*a, *b)) {
        return {a == first.end() ? nullptr : &*a, b == second.end() ? nullptr : &*b};
    }
    const auto recurs = [&](const Entry& entry, auto from, auto end) {
        return std::any_of(from, end, [&](const Entry& other) { return alike(entry, other); });
    };
    const bool missing = !recurs(*a, b, second.end());
    const bool extra = !recurs(*b, a, first.end());
    // Report the earlier entry, since the later one may only be a consequence.
    const bool first_is_earlier = a->attribution.run != b->attribution.run
                                      ? a->attribution.run < b->attribution.run
                                  : missing != extra ? missing
                                                     : a->attribution.rank < b->attribution.rank;
    return first_is_earlier ? TraceMismatch<Entry>{&*a, nullptr}
                            : TraceMismatch<Entry>{nullptr, &*b};
}

TraceMismatch<TracedWrite> find_mismatch(std::span<const TracedWrite> first,
                                         std::span<const TracedWrite> second);

/// Fills in the author and fields of the first mismatched write. `world` supplies entity names.
void blame(const TraceMismatch<TracedWrite>& first_mismatch, const World& world, Divergence& into);

/// Formats a difference, such as `Purse.coins of #3: 5 against 6`.
std::string to_string(const Difference& difference);

}  // namespace takt::detail
