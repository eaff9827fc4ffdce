#include "lockstep/birth_index.hpp"

#include "base/types/digest.hpp"

namespace takt::detail {
namespace {

std::uint64_t links_key(const Birth& birth) {
    std::uint64_t sum = 0;
    for (const Entity link : birth.links) {
        sum += digest_words({bits_of(link)});
    }
    return sum;
}

std::uint64_t sibling_key(const Birth& birth) {
    return digest_words({birth.cause, bits_of(birth.actor)});
}

std::uint64_t twin_key(const Birth& birth) {
    return digest_words({sibling_key(birth), birth.rows, links_key(birth)});
}

}  // namespace

BirthIndex BirthIndex::of_tick(std::vector<Birth> births, const TickReport& report,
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
    return BirthIndex{std::move(births)};
}

BirthIndex BirthIndex::of_edit(std::vector<Birth> births) {
    for (Birth& birth : births) {
        birth.is_input = true;
    }
    return BirthIndex{std::move(births)};
}

void BirthIndex::index() {
    if (ranked_births_.size() >= births_.size()) {
        return;
    }
    std::vector<RankedBirth> ranked_births;
    by_key_.clear();
    for (const Birth& birth : births_) {
        const auto list = [&](std::uint64_t key) {
            Positions& positions = by_key_[key];
            positions.push_back(static_cast<std::uint32_t>(ranked_births.size()));
            return static_cast<std::uint32_t>(positions.size() - 1);
        };
        list(bits_of(birth.entity));
        ranked_births.push_back({birth, list(twin_key(birth)), list(sibling_key(birth))});
    }
    for (RankedBirth& each : ranked_births) {
        each.siblings = static_cast<std::uint32_t>(with_key(sibling_key(each.birth)).size());
    }
    ranked_births_ = std::move(ranked_births);
}

const BirthIndex::Positions& BirthIndex::with_key(std::uint64_t key) const {
    static const Positions none;
    const auto found = by_key_.find(key);
    return found == by_key_.end() ? none : found->second;
}

const std::vector<RankedBirth>& BirthIndex::ranked_births() {
    index();
    return ranked_births_;
}

const RankedBirth* BirthIndex::ranked_birth_of(Entity entity) {
    index();
    const Positions& positions = with_key(bits_of(entity));
    return positions.empty() ? nullptr : &ranked_births_[positions.front()];
}

// A birth's rows may depend on the state, and so differ between runs. The birth is then matched by
// its rank, if it has as many siblings as before and links to the same entities. A system's sets
// shift as entities come and go, so for a system's births a match by rows takes precedence.
Entity BirthIndex::find(const RankedBirth& seen) {
    index();
    const Birth& birth = seen.birth;
    const Positions& twins = with_key(twin_key(birth));
    const Entity by_rows = seen.twin < twins.size() ? births_[twins[seen.twin]].entity : Entity{};
    const Positions& siblings = with_key(sibling_key(birth));
    if ((by_rows && !birth.is_input) || siblings.size() != seen.siblings ||
        seen.rank >= seen.siblings) {
        return by_rows;
    }
    const Birth& same_rank = births_[siblings[seen.rank]];
    const bool is_only_child = seen.siblings == 1 && (birth.is_input || birth.actor);
    return is_only_child || links_key(same_rank) == links_key(birth) ? same_rank.entity : by_rows;
}

void BirthIndex::add_missing(RankedBirth seen) {
    if (ranked_birth_of(seen.birth.entity) == nullptr) {
        by_key_[bits_of(seen.birth.entity)].push_back(
            static_cast<std::uint32_t>(ranked_births_.size()));
        ranked_births_.push_back(std::move(seen));
    }
}

}  // namespace takt::detail
