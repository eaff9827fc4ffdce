#pragma once

// Compares values, worlds and writes by names, so the two sides need not share their types.

#include "format/world_codec.hpp"
#include "transaction/trace.hpp"

#include <takt/comparison.hpp>

#include <algorithm>

namespace takt::detail {

/// The low 32 bits of each store's hash, summed by `name_of_store`. None is 0.
using PartHashes = std::map<std::string, std::uint32_t>;

PartHashes part_hashes_of(const World& whole, const Readers& readers);
PartHashes without_zeros(PartHashes parts);

/// Either may be empty.
bool same_value(ValueView a, ValueView b);

/// Adds to `into.fields` each field that differs. `row` says where the two values are.
void compare_values(ValueView a, ValueView b, Difference row, Divergence& into);

/// Fills in the fields and, if it has none, the types. Defined in compare_worlds.cpp.
void compare_worlds(const Saved& a, const Saved& b, Divergence& into);

std::vector<std::string> differing_types(const PartHashes& a, const PartHashes& b);

/// An entity as a `Difference` names its row.
std::string row_of(const World& world, Entity entity);

/// Where two lists of what was done part: an entry that only one has, or that each has differently.
template <class Entry>
struct Parting {
    const Entry* first = nullptr;
    const Entry* second = nullptr;

    /// The second's, if it has one: that is the run whose rules are at hand.
    [[nodiscard]] const Entry* culprit() const { return second != nullptr ? second : first; }
};

/// `same` entries have one effect. `alike` ones are one rule's attempts at one thing.
template <class Entry, class Same, class Alike>
Parting<Entry> find_parting(std::span<const Entry> first, std::span<const Entry> second, Same same,
                            Alike alike) {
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
    // What comes later may only be a consequence.
    const bool first_is_earlier = a->credit.run != b->credit.run ? a->credit.run < b->credit.run
                                  : missing != extra             ? missing
                                                                 : a->credit.rank < b->credit.rank;
    return first_is_earlier ? Parting<Entry>{&*a, nullptr} : Parting<Entry>{nullptr, &*b};
}

Parting<TracedWrite> find_parting(std::span<const TracedWrite> first,
                                  std::span<const TracedWrite> second);

/// Fills in the author and fields of the write where two runs part. `world` names entities.
void blame(const Parting<TracedWrite>& parting, const World& world, Divergence& into);

/// `Purse.coins of #3: 5, then 6`.
std::string to_string(const Difference& difference);

}  // namespace takt::detail
