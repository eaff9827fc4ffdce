#pragma once

#include "transaction/entity_slots.hpp"
#include "transaction/handles.hpp"
#include "transaction/moment.hpp"
#include "transaction/quick_churn.hpp"
#include "transaction/quick_sums.hpp"
#include "transaction/row_history.hpp"

namespace takt::detail {

/// An event that is on its way to handlers and readers. Its value lives in an arena until commit.
struct PendingEvent {
    ValueView value;
    Entity actor;
    RuleId origin;
};

/// Phase 5, validate: applies one set after another to the staged state, and undoes each that
/// fails. Invariant: between sets, the staged state holds exactly the sets that were accepted.
///
/// A private function that returns bool tells whether the set still stands. One that returns false
/// has given the set its outcome.
class Validator {
public:
    Validator(Transaction& transaction, const Moment& moment, DrawCounts& draws);

    /// Validates `sets` in order, and leaves each one's outcome in it. Gives those it rejected.
    std::span<const SetRecord* const> validate(std::span<SetRecord* const> sets);

    /// Replaces `events` with those since the last call: the constraints' first, then the sets'.
    void take_events(std::vector<PendingEvent>& events);
    [[nodiscard]] bool has_events() const { return !raised_.empty() || !emitted_.empty(); }

    /// Forgets the stage. Outcomes and events are gone after this.
    void commit();

    /// Between stages, when the transaction's world has been replaced.
    void rebind() {
        bindings_ = {};
        invariants_by_slot_.clear();
        entities_.rebind();
    }

    // What an acceptor's Staged and a constraint's Check call.
    void apply_for_acceptor(UpdateRecord* update);
    Value take_result() { return nested_result_ ? std::move(nested_result_) : Value{}; }
    void raise(ValueView event);
    [[nodiscard]] Transaction& transaction() { return transaction_; }
    bool reject(Code code, RuleId rule, std::string_view reason, std::string_view detail = {});

private:
    /// A store, and the rules about its type.
    struct Binding {
        const TypeInfo* type = nullptr;
        const TypeRules* rules = nullptr;
        Role role = Role::component;
        Slot slot = no_slot;
    };

    /// The row that an update is about.
    struct Target {
        const TypeRules* rules;
        Slot slot;
        RowId row;
        const void* staged;  ///< Null if the row is absent.
    };

    /// What to do with an update once its row has been looked for.
    enum class Next : std::uint8_t { proceed, skip, stop };

    // validator.cpp
    std::size_t accept_quickly(std::span<SetRecord* const> sets);
    bool validate(SetRecord& set);
    bool apply_updates();
    bool apply(UpdateRecord& update);
    bool invariants_hold();
    bool holds(const Rule& invariant, std::uint32_t index);
    bool constraints_hold();
    void keep_results();
    void undo(std::size_t events_before);

    // target.cpp
    const Binding& bind(const TypeInfo& type, Role role);
    Next locate(UpdateRecord& update, Target& target);
    Next locate_entity(UpdateRecord& update);
    bool resolve_handles(const UpdateRecord& update, const TypeInfo& type, void* value);
    [[nodiscard]] std::string describe_row(const UpdateRecord& update) const;
    bool reject_row(Code code, const UpdateRecord& update, std::string_view problem);

    // row_updates.cpp
    bool apply_to_row(UpdateRecord& update);
    bool add(const UpdateRecord& update, const Target& target);
    bool set(UpdateRecord& update, const Target& target);
    bool merge(const UpdateRecord& update, const Target& target);
    bool reject_conflict(const UpdateRecord& update, Writer earlier);
    bool insert(UpdateRecord& update, const Target& target);
    bool remove(const UpdateRecord& update, const Target& target);
    bool require(const UpdateRecord& update, const Target& target);
    bool require_unchanged(const UpdateRecord& update, const Target& target);

    // entity_updates.cpp
    bool spawn(UpdateRecord& update);
    bool destroy(UpdateRecord& update);

    // ownership.cpp
    bool reject_foreign(const UpdateRecord& update, const TypeRules& rules);
    bool owner_allows(const UpdateRecord& update, const TypeInfo& type, const void* row);

    // events.cpp and operations.cpp
    bool emit(UpdateRecord& update);
    bool accept(UpdateRecord& update);

    [[nodiscard]] Invocation invocation_of(const Rule& rule);
    bool reject_for_throw(const Rule& rule);

    static constexpr std::size_t binding_cache_size = 128;

    Transaction& transaction_;
    const Moment& moment_;
    const Plan& plan_;
    DrawCounts& draws_;
    RowHistory history_;
    EntitySlots entities_;
    QuickSums sums_;
    QuickChurn churn_;
    Handles handles_;
    Lane lane_;  ///< Holds outcomes, and the updates that acceptors make.
    std::vector<const SetRecord*> rejected_;
    std::vector<PendingEvent> emitted_;
    std::vector<PendingEvent> raised_;
    std::array<Binding, binding_cache_size> bindings_;
    std::vector<const RuleList*> invariants_by_slot_;  ///< Null where there are none.

    SetRecord* set_ = nullptr;
    Value result_;
    Value nested_result_;
    int depth_ = 0;
};

}  // namespace takt::detail
