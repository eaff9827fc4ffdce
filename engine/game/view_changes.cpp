// Finds where a viewer's views of two worlds differ. A page or a leaf that both worlds share holds
// the same rows. Who sees a secret may depend on anything, so a type with secrets is read in full.

#include "base/types/canonical.hpp"
#include "game/secrets.hpp"
#include "simulation/simulation_state.hpp"
#include "state/own_stores.hpp"

#include <takt/match.hpp>

#include <map>

namespace takt {
namespace detail {
namespace {

/// Steps through a table's rows in key order, by row or by leaf.
class LeafWalk {
public:
    explicit LeafWalk(const Store& table) { gather(table.tree.root()); }

    /// Returns null at the end.
    [[nodiscard]] const TreeRow* row() const {
        return leaf_ == leaves_.size() ? nullptr : leaves_[leaf_]->target(at_).row;
    }

    /// Returns the leaf that starts with the current row, or null.
    [[nodiscard]] const TreeNode* leaf_ahead() const {
        return at_ == 0 && leaf_ != leaves_.size() ? leaves_[leaf_] : nullptr;
    }

    /// `rows` must not lead past the end of the current leaf.
    void skip(std::size_t rows) {
        at_ += rows;
        if (at_ == leaves_[leaf_]->count) {
            at_ = 0;
            ++leaf_;
        }
    }

private:
    void gather(const TreeNode* node) {
        if (node->height == 0) {
            return leaves_.push_back(node);
        }
        for (std::size_t i = 0; i != node->count; ++i) {
            const TreeNode* child = node->target(i).child;
            node->height == 1 ? leaves_.push_back(child) : gather(child);
        }
    }

    std::vector<const TreeNode*> leaves_;
    std::size_t leaf_ = 0;
    std::size_t at_ = 0;
};

class ViewComparison {
public:
    ViewComparison(const Plan& plan, const World& earlier, const World& later, Entity viewer)
        : game_{plan.settings.game},
          before_{earlier, {plan, earlier, viewer}},
          after_{later, {plan, later, viewer}} {}

    std::vector<ViewChange> changes() && {
        for (const auto& [name, stores] : stores_of(Role::resource)) {
            compare_whole("/resources/" + pointer_token(name), stores);
        }
        compare_entities();
        for (const auto& [name, stores] : stores_of(Role::table)) {
            compare_tables("/tables/" + pointer_token(name), stores);
        }
        return std::move(changes_);
    }

private:
    struct Side {
        const World& world;
        Viewpoint viewpoint;
        const WorldData& data = *storage_of(world);
        std::vector<Type> components = world.types(Role::component);

        [[nodiscard]] std::string entity_json(std::uint32_t index) const {
            const Entity entity{index, data.generation(index)};
            return data.alive(entity) ? viewpoint.entity_json(entity, components) : "";
        }
    };

    /// One type's stores in the two worlds. A store with no rows is null.
    struct Stores {
        const Store* before = nullptr;
        const Store* after = nullptr;
        bool has_secrets = false;
    };

    static std::string pointer_token(std::string_view name) {
        std::string token;
        for (const char letter : name) {
            token += letter == '~' ? "~0" : letter == '/' ? "~1" : std::string{letter};
        }
        return token;
    }

    /// Returns the stores whose views may differ, by the name of their type.
    [[nodiscard]] std::map<std::string_view, Stores> stores_of(Role role) const {
        std::map<std::string_view, Stores> found;
        for (const Side* side : {&before_, &after_}) {
            for (const Shared<Store>& store : side->data.stores()) {
                if (store->tag == tag_of(role) && store->size() != 0) {
                    Stores& stores = found[store->type.name()];
                    (side == &before_ ? stores.before : stores.after) = store.get();
                    stores.has_secrets = has_secrets(game_, store->type);
                }
            }
        }
        std::erase_if(found, [](const auto& each) {
            return each.second.before == each.second.after && !each.second.has_secrets;
        });
        return found;
    }

    void note(std::string path, std::string before, std::string after) {
        if (before != after) {
            changes_.push_back({std::move(path), std::move(before), std::move(after)});
        }
    }

    void compare_whole(const std::string& path, const Stores& stores) {
        note(path, stores.before == nullptr ? "" : before_.viewpoint.store_json(*stores.before),
             stores.after == nullptr ? "" : after_.viewpoint.store_json(*stores.after));
    }

    void compare_tables(const std::string& path, const Stores& stores) {
        if (stores.before == nullptr || stores.after == nullptr) {
            return compare_whole(path, stores);
        }
        const std::size_t first_change = changes_.size();
        const auto [rows_before, rows_after] = compare_rows(path, stores);
        // A view has no table without rows.
        if (rows_before == 0 || rows_after == 0) {
            changes_.resize(first_change);
            compare_whole(path, stores);
        }
    }

    /// Returns how many rows each view has.
    std::array<std::size_t, 2> compare_rows(const std::string& path, const Stores& stores) {
        const TypeInfo& table = info_of(stores.after->type);
        std::array walks{LeafWalk{*stores.before}, LeafWalk{*stores.after}};
        std::array<std::size_t, 2> seen{};
        const auto skip_both = [&](std::size_t rows) {
            for (const std::size_t side : {0U, 1U}) {
                walks[side].skip(rows);
                seen[side] += rows;
            }
        };
        const auto take = [&](std::size_t side) {
            const TreeRow& row = *walks[side].row();
            walks[side].skip(1);
            std::string text = (side == 0 ? before_ : after_)
                                   .viewpoint.row_json(side == 0 ? *stores.before : *stores.after,
                                                       {0, row.key()}, row.value());
            seen[side] += text.empty() ? 0U : 1U;
            return text;
        };
        for (;;) {
            const TreeNode* leaf = walks[0].leaf_ahead();
            if (!stores.has_secrets && leaf != nullptr && leaf == walks[1].leaf_ahead()) {
                skip_both(leaf->count);
                continue;
            }
            const TreeRow* const old = walks[0].row();
            const TreeRow* const now = walks[1].row();
            if (old == nullptr && now == nullptr) {
                return seen;
            }
            const std::strong_ordering order = old == nullptr ? std::strong_ordering::greater
                                               : now == nullptr
                                                   ? std::strong_ordering::less
                                                   : compare(*table.key, old->key(), now->key());
            if (!stores.has_secrets && std::is_eq(order) &&
                equal(*table.element, old->value(), now->value())) {
                skip_both(1);
                continue;
            }
            std::string place = path + '/' + std::to_string(seen[1]);
            note(std::move(place), std::is_lteq(order) ? take(0) : "",
                 std::is_gteq(order) ? take(1) : "");
        }
    }

    /// Marks each entity index at which the two columns differ, or may look different.
    void mark_changed_rows(const Stores& stores) {
        const auto page_of = [](const Store* store, std::uint32_t number) {
            return store == nullptr ? nullptr : store->column.page(number);
        };
        const TypeInfo& type =
            info_of((stores.after != nullptr ? stores.after : stores.before)->type);
        for (std::uint32_t number = 0; number != page_count(); ++number) {
            const Page* const old = page_of(stores.before, number);
            const Page* const now = page_of(stores.after, number);
            if (old == now && (old == nullptr || !stores.has_secrets)) {
                continue;
            }
            Mask either = old == nullptr ? Mask{} : old->present;
            either |= now == nullptr ? Mask{} : now->present;
            either.for_each([&](std::uint32_t slot) {
                const bool is_in_both =
                    old != nullptr && now != nullptr && old->has(slot) && now->has(slot);
                if (stores.has_secrets || !is_in_both ||
                    !equal(type, old->row(slot), now->row(slot))) {
                    changed_[number].set(slot);
                }
            });
        }
    }

    void compare_entities() {
        for (const Slot slot : {living_slot, generation_slot, name_slot}) {
            mark_changed_rows({&before_.data.store(slot), &after_.data.store(slot)});
        }
        for (const auto& [name, stores] : stores_of(Role::component)) {
            mark_changed_rows(stores);
        }
        const Column& living = after_.data.store(living_slot).column;
        std::size_t position = 0;
        std::uint32_t counted = 0;  // `position` counts the living entities below this index.
        for (const auto& [number, slots] : changed_) {
            slots.for_each([&, first = number * page_slots](std::uint32_t slot) {
                while (counted != first + slot) {
                    const Page* const page = living.page(counted / page_slots);
                    const bool whole_page = counted % page_slots == 0 && counted < first;
                    position += page == nullptr ? 0U
                                : whole_page    ? page->count
                                                : unsigned{page->has(counted % page_slots)};
                    counted += whole_page ? page_slots : 1;
                }
                note("/entities/" + std::to_string(position), before_.entity_json(counted),
                     after_.entity_json(counted));
            });
        }
    }

    [[nodiscard]] std::uint32_t page_count() const {
        return std::max(before_.data.store(living_slot).column.page_count(),
                        after_.data.store(living_slot).column.page_count());
    }

    const GameRules& game_;
    Side before_;
    Side after_;
    std::map<std::uint32_t, Mask> changed_;  ///< The marked entity indices, by page.
    std::vector<ViewChange> changes_;
};

}  // namespace
}  // namespace detail

std::vector<ViewChange> Match::view_changes(const World& earlier, Entity viewer) const {
    return detail::ViewComparison{*detail::state_of(sim_).plan, earlier, world(), viewer}.changes();
}

}  // namespace takt
