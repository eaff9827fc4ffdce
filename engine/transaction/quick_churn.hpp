#pragma once

#include "transaction/entity_slots.hpp"

namespace takt::detail {

/// The short way through validation for sets that only spawn and destroy entities, and insert and
/// remove their components. Like `QuickSums`, it only ever accepts: at anything else it takes back
/// what it did, and leaves the set to the Validator.
class QuickChurn {
public:
    QuickChurn(Transaction& transaction, EntitySlots& entities, const Plan& plan)
        : transaction_{transaction}, entities_{entities}, plan_{plan} {}

    /// Accepts sets from the start of `sets` for as long as it can, and gives how many.
    std::size_t accept_leading(std::span<SetRecord* const> sets);

    /// A quick test, to spare the call.
    static bool may_accept(const SetRecord& set) {
        return set.first != nullptr && set.first->verb >= Verb::insert &&
               set.first->verb <= Verb::destroy && set.first->mode.role == Role::component;
    }

private:
    /// A component that is ready to be written. Good only within one `accept_leading`.
    struct Open {
        const TypeInfo* type = nullptr;
        const TypeRules* rules = nullptr;
        Column* column = nullptr;  ///< Null if the world has no such store yet.
        Slot slot = no_slot;
    };

    /// The entity that the set in hand spawned last, and the handle that stands for it.
    struct Spawned {
        Entity provisional;
        Entity real;
    };

    const Open& open(const TypeInfo& type);
    const Open& open_anew(const TypeInfo& type);
    bool accept(const SetRecord& set);
    bool insert(const UpdateRecord& update, const Spawned& spawned);
    bool remove(const UpdateRecord& update);
    bool destroy(const UpdateRecord& update, const Spawned& spawned);
    [[nodiscard]] bool invariants_hold() const;

    Transaction& transaction_;
    EntitySlots& entities_;
    const Plan& plan_;
    WorldData* world_ = nullptr;
    bool has_invariants_ = false;  ///< Of any component that is open.
    boost::container::small_vector<Open, 4> opened_;
};

}  // namespace takt::detail
