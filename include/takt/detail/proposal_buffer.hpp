#pragma once

// The internal form of update sets: linked lists of records in an arena.

#include <takt/address.hpp>
#include <takt/code.hpp>
#include <takt/detail/arena.hpp>
#include <takt/verb.hpp>

#include <span>

namespace takt::detail {

/// A rule's position in its schedule.
using RuleId = std::uint16_t;

/// The operand, comparison and rejection reason of a `require`.
struct Requirement {
    void* operand;
    std::string_view reason;
    Is comparison;
};

/// How an update is to be applied, in one byte.
struct UpdateMode {
    Role role : 2;
    bool if_alive : 1;
    bool erased : 1;  ///< A resolver has erased the update.
    std::uint8_t number_bits : 4;

    /// Returns the kind of the field that an add or subtract changes.
    [[nodiscard]] Kind number() const { return static_cast<Kind>(number_bits); }
    constexpr void set_number(Kind kind) { number_bits = static_cast<std::uint8_t>(kind) & 15U; }
};

/// One update. It is kept to 40 bytes, because a stage writes and reads every one of them.
struct UpdateRecord {
    UpdateRecord* next;
    const TypeInfo* type;  ///< The component, resource, table, event or operation.
    union {
        std::uint64_t entity_bits;
        void* key;      ///< If the role is table.
        Value* result;  ///< Receives an operation's result, if an acceptor asked for it.
    };
    union {
        void* value;           ///< Also used for an amount over 8 bytes, and a spawn's name.
        std::uint64_t amount;  ///< In the field's own representation.
        Requirement* requirement;
    };
    std::uint32_t offset;
    RuleId author;
    Verb verb;
    UpdateMode mode;

    [[nodiscard]] Entity entity() const { return std::bit_cast<Entity>(entity_bits); }

    template <class Number>
    [[nodiscard]] Number amount_as() const {
        return load<Number>(sizeof(Number) > sizeof amount ? value : &amount);
    }

    [[nodiscard]] const void* amount_data() const {
        return mode.number() == Kind::decimal ? value : static_cast<const void*>(&amount);
    }
};

/// Why a set was rejected or, for an accepted set, the data for its receipt.
struct Outcome {
    Code code = Code::none;
    RuleId rule = 0;
    std::string_view reason{};
    std::string_view detail{};
    ValueView result{};
    std::span<const Entity> spawned{};
};

struct SetRecord {
    UpdateRecord* first;
    UpdateRecord** tail;     ///< Where the next update is linked in.
    const Outcome* outcome;  ///< Null while pending, or if accepted with no data for a receipt.
    Entity actor;
    std::int32_t priority;
    RuleId origin;
    bool wants_receipt;

    void append(UpdateRecord& update) {
        *tail = &update;
        tail = &update.next;
    }

    [[nodiscard]] bool rejected() const {
        return outcome != nullptr && outcome->code != Code::none;
    }
};

/// Returns whether an update with this verb may need values that earlier sets of the stage
/// overwrote, either directly or through an acceptor or handler.
constexpr bool needs_snapshot(Verb verb) {
    return verb == Verb::set || verb >= Verb::require_unchanged;
}

class StagedWriter;
class Validator;

/// Applies an update to the staged state. Returns false if the update's set is rejected.
using Applier = bool (*)(Validator&, UpdateRecord&);

/// The dispatch table of `Applier` functions, indexed by verb and role.
struct Appliers {
    std::array<std::array<Applier, 4>, 11> all;

    [[nodiscard, gnu::always_inline]] Applier of(const UpdateRecord& update) const {
        return all[static_cast<std::size_t>(update.verb)]
                  [static_cast<std::size_t>(update.mode.role)];
    }
};

/// Two sets that a resolver has joined.
using JoinedPair = std::pair<const SetRecord*, const SetRecord*>;

/// The sets that one task proposed, in order. No two threads share a buffer.
struct ProposalBuffer {
    Arena arena;
    std::vector<SetRecord*> sets;
    bool prioritised = false;     ///< Some set's priority is not 0.
    bool needs_snapshot = false;  ///< `needs_snapshot(verb)` is true for some update.
    std::uint32_t spawns = 0;     ///< Numbers the provisional handles.
    std::uint64_t signature = 0;  ///< Tells this buffer's provisional handles from others'.

    /// The update that an acceptor is building. Each is applied at once, so one record suffices.
    UpdateRecord draft{};
    const Appliers* appliers = nullptr;
    StagedWriter* writer = nullptr;
    bool traced = false;

    std::vector<JoinedPair> joins;  ///< The joins that this round's resolvers made.

    SetRecord& open(RuleId origin, Entity actor, std::int32_t priority) {
        void* place = arena.allocate(sizeof(SetRecord), alignof(SetRecord));
        auto* set =
            ::new (place) SetRecord{nullptr, nullptr, nullptr, actor, priority, origin, false};
        set->tail = &set->first;
        sets.push_back(set);
        if (priority != 0) {
            prioritised = true;
        }
        return *set;
    }

    void reset(std::uint64_t new_signature) {
        arena.reset();
        sets.clear();
        prioritised = needs_snapshot = false;
        spawns = 0;
        signature = new_signature;
    }
};

/// Marks `set` as rejected, unless it already is. The strings are copied to `arena`.
void reject(SetRecord& set, Arena& arena, Code code, RuleId rule, std::string_view reason,
            std::string_view detail = {});

}  // namespace takt::detail
