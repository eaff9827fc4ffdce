#pragma once

#include "transaction/birth.hpp"

#include <takt/report.hpp>

namespace takt::detail {

/// A birth from one run of a tick, with ranks that identify it in another run. Its *siblings* are
/// the tick's births with the same cause and actor. Its *twins* also have equal rows and links.
struct RankedBirth {
    Birth birth;
    std::uint32_t twin = 0;      ///< Its position among its twins.
    std::uint32_t rank = 0;      ///< Its position among its siblings.
    std::uint32_t siblings = 0;  ///< The number of siblings, including itself.
};

/// The births of one run of a tick or of a host edit. The index is built on the first search.
class BirthIndex {
public:
    BirthIndex() = default;
    explicit BirthIndex(std::vector<Birth> births) : births_{std::move(births)} {}

    /// Takes a tick's births. `identify` maps an action's position to an id that survives reruns.
    static BirthIndex of_tick(std::vector<Birth> births, const TickReport& report,
                              const std::function<std::uint64_t(std::size_t)>& identify);
    static BirthIndex of_edit(std::vector<Birth> births);

    [[nodiscard]] const std::vector<Birth>& births() const { return births_; }

    /// Returns this run's births in order, followed by those passed to `add_missing`.
    const std::vector<RankedBirth>& ranked_births();

    /// Returns the entry of `ranked_births()` that has this handle, or null.
    const RankedBirth* ranked_birth_of(Entity entity);

    /// Returns the entity of this run that matches a birth from another run, or null. The birth's
    /// actor and links must already be mapped to this run's handles.
    Entity find(const RankedBirth& seen);

    /// Remembers, under a stale handle, a birth that this run lacks but a later run may have.
    void add_missing(RankedBirth seen);

private:
    using Positions = boost::container::small_vector<std::uint32_t, 1>;

    void index();
    [[nodiscard]] const Positions& with_key(std::uint64_t key) const;

    std::vector<Birth> births_;
    std::vector<RankedBirth> ranked_births_;
    boost::unordered_flat_map<std::uint64_t, Positions> by_key_;  ///< By twin, sibling or handle.
};

}  // namespace takt::detail
