#pragma once

#include "transaction/birth.hpp"

#include <takt/report.hpp>

namespace takt::detail {

/// A birth as one run of its tick had it, with enough to find it in another run. Its *kin* are the
/// births of that tick with its cause and actor, and its *twins* those that also got equal rows.
struct Sighting {
    Birth birth;
    std::uint32_t twin = 0;  ///< Its position among its twins.
    std::uint32_t rank = 0;  ///< Its position among its kin.
    std::uint32_t kin = 0;   ///< How many they are.
};

/// The births of one run of a tick, or of a host edit. It is indexed when it is first searched.
class Cohort {
public:
    Cohort() = default;
    explicit Cohort(std::vector<Birth> births) : births_{std::move(births)} {}

    /// Those of a tick. `identify` gives what sets the action at a position apart from the others.
    static Cohort of_tick(std::vector<Birth> births, const TickReport& report,
                          const std::function<std::uint64_t(std::size_t)>& identify);
    static Cohort of_edit(std::vector<Birth> births);

    [[nodiscard]] const std::vector<Birth>& births() const { return births_; }

    /// Its births in order, and then those of earlier runs that this one lacks.
    const std::vector<Sighting>& sightings();

    /// Null unless the handle is that of one of those.
    const Sighting* sighting_of(Entity entity);

    /// The entity that another run's birth has here, or null. The birth's actor and links must have
    /// this run's handles already.
    Entity find(const Sighting& seen);

    /// Remembers a birth that this run lacks, under a stale handle, as a later run may have it.
    void add_unborn(Sighting seen);

private:
    using Positions = boost::container::small_vector<std::uint32_t, 1>;

    void index();
    [[nodiscard]] const Positions& with_key(std::uint64_t key) const;

    std::vector<Birth> births_;
    std::vector<Sighting> sightings_;
    boost::unordered_flat_map<std::uint64_t, Positions> by_key_;  ///< Of twins, kin and handles.
};

}  // namespace takt::detail
