#include "state/view_cache.hpp"

#include "base/types/digest.hpp"

#include <algorithm>

namespace takt::detail {
namespace {

std::uint64_t version_of(const WorldData& world, const TypeInfo& type, StoreTag tag) {
    if (tag == clock_tag) {
        return digest_words({world.clock.tick, world.clock.step, world.seed.low, world.seed.high});
    }
    if (tag == catalogue_tag) {
        std::uint64_t sum = 0;
        for (const Shared<Store>& store : world.stores()) {
            sum += store->version;
        }
        return sum;
    }
    const Store* store = world.find(type, tag);
    return store == nullptr ? 0 : store->version;
}

}  // namespace

struct ViewCache::Built final : ReadObserver {
    const ViewRecipe* recipe = nullptr;
    std::optional<std::weak_ptr<const void>> owner;
    std::shared_ptr<const void> view;
    mutable std::vector<Input> inputs;  ///< Grows only while the view is being built.

    void on_read(const TypeInfo& type, StoreTag tag) const override {
        const auto same = [&](const Input& input) {
            return info_of(input.type) == type && input.tag == tag;
        };
        if (std::ranges::none_of(inputs, same)) {
            inputs.push_back({type_from(type), tag, 0});
        }
    }

    // The recipe of such a view is gone, and another may now have its address.
    [[nodiscard]] bool is_orphan() const { return owner && owner->expired(); }

    [[nodiscard]] bool current_in(const WorldData& world) const {
        return !is_orphan() && std::ranges::all_of(inputs, [&](const Input& input) {
            return version_of(world, info_of(input.type), input.tag) == input.version;
        });
    }
};

ViewCache::ViewCache(const ViewCache& other) {
    const std::lock_guard lock{other.mutex_};
    views_ = other.views_;
}

std::shared_ptr<const void> ViewCache::get(const ViewRecipe& recipe, const Shared<WorldData>& world,
                                           const ReadObserver* observer,
                                           const std::shared_ptr<const void>& owner) {
    const std::lock_guard lock{mutex_};
    const auto find = [&] { return std::ranges::find(views_, &recipe, &Built::recipe); };
    auto entry = find();
    if (entry == views_.end() || !(*entry)->current_in(*world)) {
        const auto is_stale = [&](const auto& old) {
            return old->recipe == &recipe || old->is_orphan();
        };
        views_.erase(std::remove_if(views_.begin(), views_.end(), is_stale), views_.end());
        const std::shared_ptr<Built> built = build(recipe, world);
        if (owner) {
            built->owner = owner;
        }
        views_.push_back(built);
        entry = find();
    }
    if (observer != nullptr) {
        for (const Input& input : (*entry)->inputs) {
            observer->on_read(info_of(input.type), input.tag);
        }
    }
    return (*entry)->view;
}

std::shared_ptr<ViewCache::Built> ViewCache::build(const ViewRecipe& recipe,
                                                   const Shared<WorldData>& world) {
    if (std::ranges::find(building_, &recipe) != building_.end()) {
        throw Error{"a derived view asks for itself while it is being built: break the cycle"};
    }
    auto built = std::make_shared<Built>();
    built->recipe = &recipe;
    building_.push_back(&recipe);
    try {
        built->view = recipe.build(recipe, PlainReader{world, built.get()});
    } catch (...) {
        building_.pop_back();
        throw;
    }
    building_.pop_back();
    for (Input& input : built->inputs) {
        input.version = version_of(*world, info_of(input.type), input.tag);
    }
    return built;
}

}  // namespace takt::detail
