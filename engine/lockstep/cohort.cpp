#include "lockstep/cohort.hpp"

#include "types/digest.hpp"

namespace takt::detail {
namespace {

std::uint64_t links_key(const Birth& birth) {
    std::uint64_t sum = 0;
    for (const Entity link : birth.links) {
        sum += digest_words({bits_of(link)});
    }
    return sum;
}

std::uint64_t kin_key(const Birth& birth) {
    return digest_words({birth.cause, bits_of(birth.actor)});
}

std::uint64_t twin_key(const Birth& birth) {
    return digest_words({kin_key(birth), birth.rows, links_key(birth)});
}

}  // namespace

Cohort Cohort::of_tick(std::vector<Birth> births, const TickReport& report,
                       const std::function<std::uint64_t(std::size_t)>& identify) {
    if (births.empty()) {
        return {};
    }
    boost::unordered_flat_map<std::uint64_t, std::uint64_t> causes;
    for (std::size_t position = 0; position != report.receipts.size(); ++position) {
        for (const Entity entity : report.receipts[position].spawned) {
            causes.emplace(bits_of(entity), identify(position));
        }
    }
    for (Birth& birth : births) {
        if (const auto cause = causes.find(bits_of(birth.entity)); cause != causes.end()) {
            birth.cause = cause->second;
            birth.is_input = true;
        }
    }
    return Cohort{std::move(births)};
}

Cohort Cohort::of_edit(std::vector<Birth> births) {
    for (Birth& birth : births) {
        birth.is_input = true;
    }
    return Cohort{std::move(births)};
}

void Cohort::index() {
    if (sightings_.size() >= births_.size()) {
        return;
    }
    std::vector<Sighting> sightings;
    by_key_.clear();
    for (const Birth& birth : births_) {
        const auto list = [&](std::uint64_t key) {
            Positions& positions = by_key_[key];
            positions.push_back(static_cast<std::uint32_t>(sightings.size()));
            return static_cast<std::uint32_t>(positions.size() - 1);
        };
        list(bits_of(birth.entity));
        sightings.push_back({birth, list(twin_key(birth)), list(kin_key(birth))});
    }
    for (Sighting& each : sightings) {
        each.kin = static_cast<std::uint32_t>(with_key(kin_key(each.birth)).size());
    }
    sightings_ = std::move(sightings);
}

const Cohort::Positions& Cohort::with_key(std::uint64_t key) const {
    static const Positions none;
    const auto found = by_key_.find(key);
    return found == by_key_.end() ? none : found->second;
}

const std::vector<Sighting>& Cohort::sightings() {
    index();
    return sightings_;
}

const Sighting* Cohort::sighting_of(Entity entity) {
    index();
    const Positions& positions = with_key(bits_of(entity));
    return positions.empty() ? nullptr : &sightings_[positions.front()];
}

// Rows may depend on the state, and so differ between runs. Then a birth is known by its position,
// provided that it has as many kin as before and is about the same entities. A system's sets shift
// as entities come and go, so there the rows are asked first.
Entity Cohort::find(const Sighting& seen) {
    index();
    const Birth& birth = seen.birth;
    const Positions& twins = with_key(twin_key(birth));
    const Entity by_rows = seen.twin < twins.size() ? births_[twins[seen.twin]].entity : Entity{};
    const Positions& kin = with_key(kin_key(birth));
    if ((by_rows && !birth.is_input) || kin.size() != seen.kin || seen.rank >= seen.kin) {
        return by_rows;
    }
    const Birth& same_rank = births_[kin[seen.rank]];
    const bool is_only_child = seen.kin == 1 && (birth.is_input || birth.actor);
    return is_only_child || links_key(same_rank) == links_key(birth) ? same_rank.entity : by_rows;
}

void Cohort::add_unborn(Sighting seen) {
    if (sighting_of(seen.birth.entity) == nullptr) {
        by_key_[bits_of(seen.birth.entity)].push_back(
            static_cast<std::uint32_t>(sightings_.size()));
        sightings_.push_back(std::move(seen));
    }
}

}  // namespace takt::detail
