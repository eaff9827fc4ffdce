// Validates sets that a resolver has joined, which are accepted or rejected together.

#include "transaction/birth.hpp"
#include "transaction/trace.hpp"
#include "transaction/validator.hpp"

#include <boost/pending/disjoint_sets.hpp>

namespace takt::detail {
namespace {

/// The groups of joined sets, each in validation order. `members` lists a group at the position of
/// its first member, and is empty at every other position.
struct Groups {
    Groups(std::span<SetRecord* const> sets, std::span<const JoinedPair> joins)
        : members(sets.size()), is_joined(sets.size()) {
        boost::unordered_flat_map<const SetRecord*, std::size_t> positions;
        for (const SetRecord* set : sets) {
            positions.emplace(set, positions.size());
        }
        boost::disjoint_sets_with_storage<> joined{sets.size()};
        for (const auto& [a, b] : joins) {
            joined.union_set(positions.at(a), positions.at(b));
            is_joined[positions.at(a)] = is_joined[positions.at(b)] = true;
        }
        std::vector<std::size_t> first(sets.size(), SIZE_MAX);
        for (std::size_t i = 0; i != sets.size(); ++i) {
            if (is_joined[i]) {
                std::size_t& group = first[joined.find_set(i)];
                group = std::min(group, i);
                members[group].push_back(sets[i]);
            }
        }
    }

    std::vector<std::vector<SetRecord*>> members;
    std::vector<bool> is_joined;
};

}  // namespace

std::span<const SetRecord* const> Validator::validate(std::span<SetRecord* const> sets,
                                                      std::span<const JoinedPair> joins) {
    const Groups groups{sets, joins};
    std::vector<const SetRecord*> rejected;
    for (std::size_t start = 0, end = 0; start != sets.size(); start = end) {
        while (end != sets.size() && !groups.is_joined[end]) {
            ++end;
        }
        if (end != start) {
            std::ranges::copy(validate(sets.subspan(start, end - start)),
                              std::back_inserter(rejected));
        } else if (const auto& members = groups.members[end++];
                   !members.empty() && !validate_joined(members)) {
            rejected.insert(rejected.end(), members.begin(), members.end());
        }
    }
    return rejected_ = std::move(rejected);
}

// `Trace::judged` is called once for each member, so later ranks do not depend on the verdict.
bool Validator::validate_joined(std::span<SetRecord* const> members) {
    prepare_for(members);
    transaction_.discard_log_if_unneeded();
    Trace* const trace = stage_context_.trace;
    const Savepoint start{transaction_.log().size(), emitted_.size(), 0};
    const std::size_t traced = trace == nullptr ? 0 : trace->event_count();
    const std::size_t births = stage_context_.births == nullptr ? 0 : stage_context_.births->size();
    deferred_.clear();

    // Acceptors treat any non-null outcome as a rejection, so results are stored only at the end.
    std::vector<const Outcome*> results;
    bool stands = std::ranges::none_of(members, &SetRecord::rejected);
    std::size_t judged = 0;
    while (stands && results.size() != members.size()) {
        if (trace != nullptr && !results.empty()) {
            trace->judged(stage_context_, *members[judged++], transaction_.log().size());
        }
        SetRecord& member = *members[results.size()];
        may_defer_ = true;
        stands = apply_member(member, member.first);
        may_defer_ = false;
        results.push_back(stands ? std::exchange(member.outcome, nullptr) : nullptr);
    }
    stands = stands && finish_joined(members, start.writes);
    if (!stands) {
        results.assign(members.size(),
                       (*std::ranges::find_if(members, &SetRecord::rejected))->outcome);
        roll_back(start);
        result_ = {};
        if (trace != nullptr) {
            trace->rolled_back(start.writes, traced);
        }
        if (stage_context_.births != nullptr) {
            stage_context_.births->resize(births);
        }
    }
    for (std::size_t i = 0; i != members.size(); ++i) {
        members[i]->outcome = members[i]->rejected() ? members[i]->outcome : results[i];
        if (trace != nullptr && i >= judged) {
            trace->judged(stage_context_, *members[i], transaction_.log().size());
        }
    }
    return stands;
}

bool Validator::apply_member(SetRecord& member, UpdateRecord* first) {
    set_ = &member;
    transaction_.begin_set(member);
    for (UpdateRecord* update = first; update != nullptr; update = update->next) {
        try {
            if (!update->mode.erased && !apply(*update)) {
                return false;
            }
        } catch (...) {
            return reject_for_throw(plan_.rules[update->author]);
        }
    }
    keep_results();
    return true;
}

/// Applies the deferred operations, then checks the writes of all members as if they were one set.
bool Validator::finish_joined(std::span<SetRecord* const> members, std::size_t first_write) {
    for (const auto& [member, operation] : deferred_) {
        if (!apply_member(*member, operation)) {
            return false;
        }
        member->outcome = nullptr;
    }
    transaction_.widen_set(first_write);
    return invariants_hold() && std::ranges::all_of(members, [&](SetRecord* member) {
               set_ = member;
               return constraints_hold();
           });
}

bool Validator::defer(const UpdateRecord& operation) {
    if (may_defer_) {
        UpdateRecord* const kept = buffer_.arena.keep(operation);
        kept->next = nullptr;
        kept->result = nullptr;
        kept->value = buffer_.arena.copy(*operation.type, operation.value);
        deferred_.emplace_back(set_, kept);
    }
    return may_defer_;
}

bool defer(Validator& validator, const UpdateRecord& operation) {
    return validator.defer(operation);
}

}  // namespace takt::detail
