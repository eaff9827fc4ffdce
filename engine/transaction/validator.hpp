#pragma once

#include "transaction/entity_allocator.hpp"
#include "transaction/handles.hpp"
#include "transaction/prefetcher.hpp"
#include "transaction/row_history.hpp"
#include "transaction/stage_context.hpp"

#include <takt/check.hpp>
#include <takt/staged.hpp>

namespace takt::detail {

/// The validate phase: applies sets to the staged state in order, and rolls back any that fail.
/// Invariant: between sets, the staged state holds exactly the sets that were accepted.
///
/// A function that applies or checks updates returns false if it has rejected the current set and
/// stored its outcome. The fast paths, `apply_in_column` and `insert_or_remove`, only decline.
class Validator {
public:
    Validator(Transaction& transaction, const StageContext& stage_context, DrawCounts& draws);

    /// Validates `sets` in order, and stores each outcome in its set. Returns the rejected sets.
    std::span<const SetRecord* const> validate(std::span<SetRecord* const> sets);

    /// Like `validate`, but sets that `joins` connects are accepted or rejected together.
    std::span<const SetRecord* const> validate(std::span<SetRecord* const> sets,
                                               std::span<const JoinedPair> joins);

    /// Replaces `events` with those since the last call: the constraints' first, then the sets'.
    void take_events(PodVector<PendingEvent>& events);
    [[nodiscard]] bool has_events() const { return !raised_.empty() || !emitted_.empty(); }

    /// Ends the stage, which invalidates its outcomes and events.
    void commit();

    /// Rolls back every set of the stage. `take_events` must not have been called.
    void abandon();

    /// Call this between stages if the transaction's world has been replaced.
    void rebind();

    // Called by an acceptor's `Staged` and a constraint's `Check`.
    const Outcome* attempt(UpdateRecord& operation);
    bool defer(const UpdateRecord& operation);
    [[nodiscard]] RowHistory& history() { return history_; }
    void raise(ValueView event);
    [[nodiscard]] Transaction& transaction() { return transaction_; }
    bool reject(Code code, RuleId rule, std::string_view reason, std::string_view detail = {});

private:
    /// A cached lookup of a type's store and rules.
    struct Binding {
        const TypeInfo* type = nullptr;
        const TypeRules* rules = nullptr;
        Slot slot = no_slot;
    };

    /// The invariants of one component.
    struct Invariants {
        const RuleList* all = nullptr;
        const Rule* lone = nullptr;  ///< Set if there is just one, and it takes no other component.
    };

    /// A written row that its component's `lone` invariant has yet to check.
    struct PendingCheck {
        const Rule* invariant;
        const void* row;
        std::uint64_t entity_bits;
    };

    /// State carried between updates. Consecutive updates with the same type and author share an
    /// open column, which is closed whenever user code could have copied the world.
    struct ColumnRun {
        const TypeInfo* type = nullptr;  ///< Null while no column is open.
        RuleId author = no_rule;
        OpenColumn rows;
        Invariants invariants;
        bool constrained = false;
        bool trains_prefetcher =
            false;  ///< The prefetcher has yet to learn from this batch of sets.

        // `written` lists the rows that the current set has added to. Any other update may move
        // them, so it sets this flag, and invariants are then checked by scanning the undo log.
        bool needs_log_scan = false;
        std::array<PendingCheck, 8> written;
        PendingCheck* end = nullptr;
    };

    /// The `Staged` argument for the acceptor at one nesting depth. Consecutive operations of the
    /// same type reuse the frame.
    struct AcceptorFrame {
        AcceptorFrame(Validator& self, const TypeInfo& operation, const Rule& rule);

        const TypeInfo* type;
        const Rule* acceptor;
        Staged staged;
    };

    /// The reusable `Check` argument for one constraint.
    struct ConstraintFrame {
        ConstraintFrame(Validator& self, const Rule& rule);

        const Rule* constraint;
        Check check;
    };

    /// A point within the current set that `roll_back` can return to.
    struct Savepoint {
        std::size_t writes;
        std::size_t events;
        std::size_t spawns;
    };

    /// What to do with an update after looking up its entity.
    enum class Next : std::uint8_t { proceed, skip, stop };

    /// Dispatches an update by verb and role. Acceptors use the same dispatch table directly.
    [[gnu::always_inline]] bool apply(UpdateRecord& update) {
        return buffer_.appliers->of(update)(*this, update);
    }

    // validator.cpp
    void prepare_for(std::span<SetRecord* const> sets);
    bool validate(SetRecord& set, ColumnRun& run);
    bool apply_updates(const SetRecord& set, ColumnRun& run);
    bool apply_in_column(UpdateRecord& update, ColumnRun& run);
    bool insert_or_remove(UpdateRecord& update, const OpenColumn& rows);
    static bool trace_and_apply(Validator& self, UpdateRecord& update);
    void keep_results();
    void roll_back(Savepoint savepoint);

    /// Like `reject`, but does not copy `reason`, which must stay valid until commit.
    bool reject_as(Code code, RuleId rule, std::string_view reason);

    // joined_sets.cpp
    bool validate_joined(std::span<SetRecord* const> members);
    bool apply_member(SetRecord& member, UpdateRecord* first);
    bool finish_joined(std::span<SetRecord* const> members, std::size_t first_write);

    // set_checks.cpp
    bool invariants_hold();
    bool constraints_hold();

    [[gnu::always_inline]] bool holds(const PendingCheck& written) {
        const Rule& rule = *written.invariant;
        try {
            return rule.holds(rule.callable.get(), std::bit_cast<Entity>(written.entity_bits),
                              &written.row) ||
                   reject_as(Code::invariant, rule.id, rule.name);
        } catch (...) {
            return reject_for_throw(rule);
        }
    }

    // target.cpp
    // Each role of a type maps to a different cache entry, so comparing types detects a hit.
    Binding& place_of(const TypeInfo& type, Role role) {
        return bindings_[(type.name_hash + tag_of(role)) % bindings_.size()];
    }

    [[gnu::always_inline]] Binding& bind(const TypeInfo& type, Role role) {
        Binding& binding = place_of(type, role);
        if (binding.type != &type) [[unlikely]] {
            bind_anew(binding, type, role);
        }
        return binding;
    }
    void bind_anew(Binding& binding, const TypeInfo& type, Role role);

    [[gnu::always_inline]] Next locate_entity(UpdateRecord& update) {
        Entity entity = update.entity();
        if (is_provisional(entity) && handles_.resolve(entity)) {
            update.entity_bits = bits_of(entity);
        }
        return transaction_.staged().alive(entity) ? Next::proceed : miss_entity(update);
    }
    Next miss_entity(const UpdateRecord& update);

    /// If `value` holds provisional handles, points it at a copy that holds the real entities.
    [[gnu::always_inline]] bool resolve_handles(const UpdateRecord& update, const TypeInfo& type,
                                                void*& value) {
        return !holds_provisional(type, value) || copy_resolved(update, type, value);
    }
    bool copy_resolved(const UpdateRecord& update, const TypeInfo& type, void*& value);

    [[nodiscard]] std::string describe_row(const UpdateRecord& update) const;
    bool reject_row(Code code, const UpdateRecord& update, std::string_view problem);
    bool reject_absent(UpdateRecord& update);
    bool reject_sum(Code code, const UpdateRecord& update);
    bool reject_conflict(const UpdateRecord& update, Writer earlier);

    // row_updates.cpp
    static const Appliers appliers;
    template <Verb V, Role R>
    static bool apply_to_row(Validator& self, UpdateRecord& update);
    template <Verb V, class Row>
    bool open_and_write(UpdateRecord& update, Binding& binding, Row& row);
    template <class Row>
    bool set_with_conflict(Writer earlier, UpdateRecord& update, Binding& binding, Row& row);
    template <class Row>
    bool insert(UpdateRecord& update, Binding& binding, Row& row);
    template <class Row>
    bool remove(UpdateRecord& update, Binding& binding, Row& row);
    bool add(UpdateRecord& update, Slot slot, PackedRowId row, void* field);
    bool set(UpdateRecord& update, Slot slot, PackedRowId row, void* part);
    bool require(UpdateRecord& update, const void* staged);
    bool require_unchanged(UpdateRecord& update, Slot slot, RowId row, const void* staged);

    // entity_updates.cpp
    static bool spawn(Validator& self, UpdateRecord& update);
    static bool destroy_entity(Validator& self, UpdateRecord& update);

    // ownership.cpp
    bool reject_foreign(const UpdateRecord& update, const TypeRules& rules);
    bool owner_allows(const UpdateRecord& update, const TypeInfo& type, const void* row);

    // events.cpp and operations.cpp
    static bool emit(Validator& self, UpdateRecord& update);
    static bool accept(Validator& self, UpdateRecord& update);
    AcceptorFrame* open_frame(const UpdateRecord& update);

    [[nodiscard]] Invocation invocation_of(const Rule& rule) {
        return {&stage_context_, &rule, &plan_.rules[set_->origin], set_->actor, nullptr, &draws_};
    }
    bool reject_for_throw(const Rule& rule);

    Transaction& transaction_;
    const StageContext& stage_context_;
    const Plan& plan_;
    DrawCounts& draws_;
    RowHistory history_;
    EntityAllocator entities_;
    Prefetcher prefetcher_;
    ProvisionalHandles handles_;
    ProposalBuffer buffer_;  ///< Holds outcomes, and the values that acceptors emit.
    std::vector<const SetRecord*> rejected_;
    PodVector<PendingEvent>& emitted_;
    std::vector<PendingEvent> raised_;
    std::array<Binding, 32> bindings_;
    std::weak_ptr<const void> layout_;  ///< The world layout that `bindings_` is valid for.
    std::vector<Invariants> invariants_by_slot_;
    Slot guarded_slots_ = 0;  ///< Caches `invariants_by_slot_.size()`.

    std::vector<std::unique_ptr<AcceptorFrame>> frames_;  ///< By depth.
    std::vector<std::unique_ptr<ConstraintFrame>> constraint_frames_;

    SetRecord* set_ = nullptr;
    ValueView result_;  ///< The acceptor's result, for the current set's receipt.
    std::size_t depth_ = 0;

    std::vector<std::pair<SetRecord*, UpdateRecord*>> deferred_;  ///< Operations, with their sets.
    bool may_defer_ = false;
};

}  // namespace takt::detail
