#pragma once

#include "transaction/entity_slots.hpp"
#include "transaction/handles.hpp"
#include "transaction/moment.hpp"
#include "transaction/prefetcher.hpp"
#include "transaction/row_history.hpp"

#include <takt/check.hpp>
#include <takt/staged.hpp>

namespace takt::detail {

/// Phase 5, validate: applies one set after another to the staged state, and undoes each that
/// fails. Invariant: between sets, the staged state holds exactly the sets that were accepted.
///
/// A function that returns bool tells whether the set still stands. One that returns false has
/// given the set its outcome.
class Validator {
public:
    Validator(Transaction& transaction, const Moment& moment, DrawCounts& draws);

    /// Validates `sets` in order, and leaves each one's outcome in it. Gives those it rejected.
    std::span<const SetRecord* const> validate(std::span<SetRecord* const> sets);

    /// The same where resolvers have joined some of them.
    std::span<const SetRecord* const> validate(std::span<SetRecord* const> sets,
                                               std::span<const JoinedPair> joins);

    /// Replaces `events` with those since the last call: the constraints' first, then the sets'.
    void take_events(Pile<PendingEvent>& events);
    [[nodiscard]] bool has_events() const { return !raised_.empty() || !emitted_.empty(); }

    /// Forgets the stage. Outcomes and events are gone after this.
    void commit();

    /// Undoes every set of the stage, none of whose events has been taken.
    void abandon();

    /// Between stages, when the transaction's world has been replaced.
    void rebind();

    // What an acceptor's Staged and a constraint's Check call.
    const Outcome* attempt(UpdateRecord& operation);
    bool defer(const UpdateRecord& operation);
    [[nodiscard]] RowHistory& history() { return history_; }
    void raise(ValueView event);
    [[nodiscard]] Transaction& transaction() { return transaction_; }
    bool reject(Code code, RuleId rule, std::string_view reason, std::string_view detail = {});

private:
    /// A store, and the rules about its type.
    struct Binding {
        const TypeInfo* type = nullptr;
        const TypeRules* rules = nullptr;
        Slot slot = no_slot;
    };

    /// Those of one component.
    struct Invariants {
        const RuleList* all = nullptr;
        const Rule* lone = nullptr;  ///< The only one, if it takes no other component.
    };

    /// A row for the lone invariant of its component to check.
    struct Written {
        const Rule* invariant;
        const void* row;
        std::uint64_t entity_bits;
    };

    /// What is carried from one record to the next. A run of records of one type and author shares
    /// a column, which is closed whenever a rule's code could have copied the world.
    struct Run {
        const TypeInfo* type = nullptr;  ///< Null while no column is open.
        RuleId author = no_rule;
        OpenColumn rows;
        Invariants invariants;
        bool constrained = false;
        bool teaches = false;  ///< The prefetcher has yet to learn from this batch of sets.

        // The rows that the set in hand has added to. After any other update they may have moved,
        // and the invariants go through the log instead.
        bool rescans = false;
        std::array<Written, 8> written;
        Written* end = nullptr;
    };

    /// What the acceptor at one depth works on. Operations of one type tend to come in runs, which
    /// then share it.
    struct Frame {
        Frame(Validator& self, const TypeInfo& operation, const Rule& rule);

        const TypeInfo* type;
        const Rule* acceptor;
        Staged staged;
    };

    /// The same for a constraint.
    struct Judge {
        Judge(Validator& self, const Rule& rule);

        const Rule* constraint;
        Check check;
    };

    /// How far the set in hand had come.
    struct Savepoint {
        std::size_t writes;
        std::size_t events;
        std::size_t spawns;
    };

    /// What to do with an update once its entity has been looked for.
    enum class Next : std::uint8_t { proceed, skip, stop };

    /// Every update comes through here, or through the same table from an acceptor.
    [[gnu::always_inline]] bool apply(UpdateRecord& update) {
        return lane_.appliers->of(update)(*this, update);
    }

    // validator.cpp
    void prepare_for(std::span<SetRecord* const> sets);
    bool validate(SetRecord& set, Run& run);
    bool apply_updates(const SetRecord& set, Run& run);
    bool apply_in_column(UpdateRecord& update, Run& run);
    bool insert_or_remove(UpdateRecord& update, const OpenColumn& rows);
    static bool trace_and_apply(Validator& self, UpdateRecord& update);
    void keep_results();
    void roll_back(Savepoint savepoint);

    /// As `reject`, for a reason that lasts until commit.
    bool reject_as(Code code, RuleId rule, std::string_view reason);

    // joined_sets.cpp
    bool validate_joined(std::span<SetRecord* const> members);
    bool apply_member(SetRecord& member, UpdateRecord* first);
    bool finish_joined(std::span<SetRecord* const> members, std::size_t first_write);

    // judging.cpp
    bool invariants_hold();
    bool constraints_hold();

    [[gnu::always_inline]] bool holds(const Written& written) {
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
    // The roles of one type have different places, so the type alone tells a hit.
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

    /// If `value` holds provisional handles, points it at a copy with the real ones.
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
    bool set_over(Writer earlier, UpdateRecord& update, Binding& binding, Row& row);
    template <class Row>
    bool insert(UpdateRecord& update, Binding& binding, Row& row);
    template <class Row>
    bool remove(UpdateRecord& update, Binding& binding, Row& row);
    bool add(UpdateRecord& update, Slot slot, RowMark row, void* field);
    bool set(UpdateRecord& update, Slot slot, RowMark row, void* part);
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
    Frame* open_frame(const UpdateRecord& update);

    [[nodiscard]] Invocation invocation_of(const Rule& rule) {
        return {&moment_, &rule, &plan_.rules[set_->origin], set_->actor, nullptr, &draws_};
    }
    bool reject_for_throw(const Rule& rule);

    Transaction& transaction_;
    const Moment& moment_;
    const Plan& plan_;
    DrawCounts& draws_;
    RowHistory history_;
    EntitySlots entities_;
    Prefetcher prefetcher_;
    Handles handles_;
    Lane lane_;  ///< Holds outcomes, and what acceptors send.
    std::vector<const SetRecord*> rejected_;
    Pile<PendingEvent>& emitted_;
    std::vector<PendingEvent> raised_;
    std::array<Binding, 32> bindings_;
    std::weak_ptr<const void> layout_;  ///< Of the world that they are good for.
    std::vector<Invariants> invariants_by_slot_;
    Slot guarded_slots_ = 0;  ///< Its size.

    std::vector<std::unique_ptr<Frame>> frames_;  ///< By depth.
    std::vector<std::unique_ptr<Judge>> judges_;

    SetRecord* set_ = nullptr;
    ValueView result_;  ///< For the receipt of the set in hand.
    std::size_t depth_ = 0;

    std::vector<std::pair<SetRecord*, UpdateRecord*>> deferred_;  ///< Each with its set.
    bool may_defer_ = false;
};

}  // namespace takt::detail
