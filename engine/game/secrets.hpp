// Decides what one viewer may see of a world. No other code makes that decision.

#pragma once

#include "rules/plan.hpp"
#include "state/json_parts.hpp"

#include <takt/world.hpp>

namespace takt::detail {

/// Whether any value of this type can be hidden, in whole or in part.
bool has_secrets(const GameRules& game, const Type& type);

class Viewpoint {
public:
    /// `plan` and `world` must outlive this object.
    Viewpoint(const Plan& plan, const World& world, Entity viewer)
        : plan_{plan}, secrets_{plan.settings.game.secrets}, world_{world}, viewer_{viewer} {}

    [[nodiscard]] World masked() const;
    [[nodiscard]] std::string json() const;
    [[nodiscard]] std::optional<std::string> json(const Event& event) const;

    // These return a part of `json()`, or an empty string if the viewer sees nothing of it.
    [[nodiscard]] std::string row_json(const Store& store, RowId id, const void* value) const;
    [[nodiscard]] std::string store_json(const Store& store) const;

    /// `components` are the world's component types.
    [[nodiscard]] std::string entity_json(Entity entity, const std::vector<Type>& components) const;

    /// Returns an event with its hidden fields at their defaults. Empty if all of it is hidden.
    [[nodiscard]] Value masked(const Event& event) const;

    /// Returns a predicate for the hidden fields of an event. It must not outlive this object.
    [[nodiscard]] Omits omissions(const Event& event) const;

private:
    struct Row {
        const TypeInfo& stored;
        ValueView value;
        Viewing viewing;
    };

    [[nodiscard]] Row row_of(const Store& store, RowId id, const void* value) const;
    [[nodiscard]] bool hides(const TypeInfo& type, std::uint32_t offset, const Viewing& viewing,
                             ValueView value) const;
    [[nodiscard]] bool hides(const Row& row) const {
        return hides(row.stored, whole_row, row.viewing, row.value);
    }
    [[nodiscard]] Omits omissions(const Viewing& viewing) const;
    void blank(ValueView original, ValueRef copy, const Viewing& viewing) const;
    void mask_store(const Store& original, WorldData& copy, Slot slot) const;
    [[nodiscard]] std::string json_of(const Row& row) const;

    const Plan& plan_;
    const std::vector<GameRules::Secret>& secrets_;
    const World& world_;
    Entity viewer_;
};

}  // namespace takt::detail
