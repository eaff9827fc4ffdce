#include "lockstep/renaming.hpp"

#include "transaction/handles.hpp"
#include "types/digest.hpp"

namespace takt::detail {
namespace {

/// A stale handle for a birth that did not happen, which differs from those of other births.
Entity handle_for_unborn(const Birth& birth) {
    if (birth.entity.generation == retired_generation) {
        return birth.entity;
    }
    const std::uint64_t mixed =
        digest_words({bits_of(birth.entity), bits_of(birth.actor), birth.cause, birth.rows});
    return {static_cast<std::uint32_t>(mixed % UINT32_MAX), retired_generation};
}

}  // namespace

bool Renaming::follow(Sighting& seen, Cohort* now) {
    Birth& birth = seen.birth;
    birth.actor = (*this)(birth.actor);
    std::ranges::transform(birth.links, birth.links.begin(), std::cref(*this));
    const Entity found = now == nullptr ? Entity{} : now->find(seen);
    const Entity renamed = found ? found : handle_for_unborn(birth);
    handles_[bits_of(std::exchange(birth.entity, renamed))] = renamed;
    return static_cast<bool>(found);
}

void Renaming::follow(Cohort& before, Cohort& now) {
    for (Sighting seen : before.sightings()) {
        if (!follow(seen, &now)) {
            now.add_unborn(std::move(seen));
        }
    }
}

void Renaming::withdraw(const Cohort& before) {
    for (const Birth& birth : before.births()) {
        handles_[bits_of(birth.entity)] = stale_like(birth.entity);
    }
}

Entity Renaming::operator()(Entity entity) const {
    const auto found = handles_.find(bits_of(entity));
    return found == handles_.end() ? entity : found->second;
}

void Renaming::add_to(InputQueue& queue, const Input& input) const {
    if (handles_.empty() || !info_of(input.action).has_entity) {
        queue.add((*this)(input.actor), input.action);
    } else {
        queue.add((*this)(input.actor), with_handles(input.action, *this));
    }
}

InputQueue Renaming::renamed(std::span<const Input> inputs) const {
    InputQueue queue;
    for (const Input& input : inputs) {
        add_to(queue, input);
    }
    return queue;
}

HostEdit Renaming::renamed(HostEdit edit) const {
    for (Deed& deed : edit.deeds) {
        rename_handles(deed, std::cref(*this));
    }
    return edit;
}

Tracked Trackers::add(Entity entity) {
    if (handles_.size() == handles_.capacity() && !empty()) {
        handles_.reserve(2 * handles_.size());
    }
    Tracked tracked;
    tracked.handle_ = std::make_shared<Entity>(entity);
    handles_.push_back(tracked.handle_);
    return tracked;
}

void Trackers::rename(const std::function<Entity(Entity)>& renamed) {
    for (const std::weak_ptr<Entity>& held : handles_) {
        if (const std::shared_ptr<Entity> handle = held.lock()) {
            *handle = renamed(*handle);
        }
    }
}

bool Trackers::empty() {
    std::erase_if(handles_, std::mem_fn(&std::weak_ptr<Entity>::expired));
    return handles_.empty();
}

}  // namespace takt::detail
