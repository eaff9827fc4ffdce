#include "lockstep/handle_map.hpp"

#include "base/types/digest.hpp"
#include "transaction/handles.hpp"

namespace takt::detail {
namespace {

/// Returns a stale handle, distinct for each birth, for a birth that did not happen in this run.
Entity handle_for_missing(const Birth& birth) {
    if (birth.entity.generation == retired_generation) {
        return birth.entity;
    }
    const std::uint64_t mixed =
        digest_words({bits_of(birth.entity), bits_of(birth.actor), birth.cause, birth.rows});
    return {static_cast<std::uint32_t>(mixed % UINT32_MAX), retired_generation};
}

}  // namespace

bool HandleMap::follow(RankedBirth& seen, BirthIndex* now) {
    Birth& birth = seen.birth;
    birth.actor = (*this)(birth.actor);
    std::ranges::transform(birth.links, birth.links.begin(), std::cref(*this));
    const Entity found = now == nullptr ? Entity{} : now->find(seen);
    const Entity renamed = found ? found : handle_for_missing(birth);
    handles_[bits_of(std::exchange(birth.entity, renamed))] = renamed;
    return static_cast<bool>(found);
}

void HandleMap::follow(BirthIndex& before, BirthIndex& now) {
    for (RankedBirth seen : before.ranked_births()) {
        if (!follow(seen, &now)) {
            now.add_missing(std::move(seen));
        }
    }
}

void HandleMap::withdraw(const BirthIndex& before) {
    for (const Birth& birth : before.births()) {
        handles_[bits_of(birth.entity)] = stale_like(birth.entity);
    }
}

Entity HandleMap::operator()(Entity entity) const {
    const auto found = handles_.find(bits_of(entity));
    return found == handles_.end() ? entity : found->second;
}

void HandleMap::add_to(InputQueue& queue, const Input& input) const {
    if (handles_.empty() || !info_of(input.action).has_entity) {
        queue.add((*this)(input.actor), input.action);
    } else {
        queue.add((*this)(input.actor), with_handles(input.action, *this));
    }
}

InputQueue HandleMap::renamed(std::span<const Input> inputs) const {
    InputQueue queue;
    for (const Input& input : inputs) {
        add_to(queue, input);
    }
    return queue;
}

HostEdit HandleMap::renamed(HostEdit edit) const {
    for (OwnedUpdate& update : edit.updates) {
        rename_handles(update, std::cref(*this));
    }
    return edit;
}

Tracked TrackedHandles::add(Entity entity) {
    if (handles_.size() == handles_.capacity() && !empty()) {
        handles_.reserve(2 * handles_.size());
    }
    Tracked tracked;
    tracked.handle_ = std::make_shared<Entity>(entity);
    handles_.push_back(tracked.handle_);
    return tracked;
}

void TrackedHandles::rename(const std::function<Entity(Entity)>& renamed) {
    for (const std::weak_ptr<Entity>& held : handles_) {
        if (const std::shared_ptr<Entity> handle = held.lock()) {
            *handle = renamed(*handle);
        }
    }
}

bool TrackedHandles::empty() {
    std::erase_if(handles_, std::mem_fn(&std::weak_ptr<Entity>::expired));
    return handles_.empty();
}

}  // namespace takt::detail
