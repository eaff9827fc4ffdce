#pragma once

// A registered callable with its types erased. Everything that a schedule holds is a Rule.

#include <takt/context.hpp>
#include <takt/detail/backlog.hpp>
#include <takt/detail/items.hpp>
#include <takt/error.hpp>
#include <takt/outline.hpp>
#include <takt/parameters.hpp>
#include <takt/task.hpp>

#include <string>
#include <vector>

namespace takt::detail {

enum class RuleKind : std::uint8_t {
    outside,  ///< The pseudo-rules "host" and "submitted", which are origins of sets.
    system,
    agent,
    provider,
    translator,
    acceptor,
    resolver,
    batch_resolver,
    invariant,
    constraint,
    handler,
    merge,
    gate,  ///< An owner's callback that answers a RowRequest.

    // A system's auxiliary callables. The system holds them, not the schedule's list of rules.
    condition,
    task_count,
    reducer,
    step,
    scatter,
};

inline constexpr RuleId no_rule = UINT16_MAX;

inline constexpr std::size_t max_columns = 32;

/// One page of entities for a per-entity rule to run over.
struct Batch {
    std::uint32_t first = 0;  ///< The entity index of slot 0.

    /// If not 0, the batch is dense: the matching slots are exactly those below this number.
    std::uint32_t dense = 0;

    std::uint32_t failed_slot = 0;  ///< Set when the rule throws.
    Mask matches;
    const Page* generations = nullptr;
    Items* items = nullptr;                      ///< Receives the items that a pipeline gathers.
    std::array<const Page*, max_columns> pages;  ///< Null if an optional component has no page.
    std::array<const Backlog*, max_columns> backlogs;  ///< Set for watched components only.
    std::array<void*, max_columns> rows;               ///< The start of each component's page.
    std::array<const void*, max_columns> next;         ///< `rows` of the next batch, to prefetch.
    bool is_large = false;  ///< The columns are too big for the inner CPU caches.

    /// For each required component, maps a slot to its row's position in `rows`. In a dense batch,
    /// the position of every match equals its slot.
    std::array<const std::uint16_t*, max_columns> positions;

    /// Returns the row of `slot` in `column`, or null if there is none.
    [[nodiscard]] void* row(std::size_t column, std::uint32_t slot) const {
        const Page* page = pages[column];
        return page == nullptr || !page->has(slot) ? nullptr
                                                   : static_cast<std::byte*>(rows[column]) +
                                                         page->position(slot) * page->type->size;
    }
};

/// The data that one task of a chunked system, or one batch of a pipeline, works on.
struct TaskRange {
    Task task;
    Items* items = nullptr;
    Items* earlier = nullptr;  ///< All items, as the previous step left them.
    std::size_t first = 0;
    std::size_t size = 0;
    void* const* resources = nullptr;  ///< Parallel to the rule's `slices`.
};

/// The arguments of one call. Which of them are set depends on the kind of rule.
struct Call {
    Context* context = nullptr;

    /// The UpdateSet, Staged, Proposal, span of them, Check, RowRequest or TaskRange.
    void* special_argument = nullptr;
    const void* const* rows = nullptr;  ///< The action, operation, event or row; a merge has three.
    void* result = nullptr;  ///< A Value, a provider's std::optional, or a number of tasks.
};

enum class Presence : std::uint8_t { required, optional, excluded };

/// A component of a query or an invariant, or a resource that a condition takes.
struct ColumnUse {
    Type type;
    bool rewrites = false;
    Presence presence = Presence::required;
    bool takes_change = false;
    bool filter_only = false;  ///< Added only for a change filter, so it forms no query.
    std::uint8_t watch = 0;
};

/// A system is due when the time, divided by `period`, leaves `remainder`.
struct Period {
    std::uint64_t period;
    std::uint64_t remainder;
};

/// Identifies a C++ class that is not described. It is never saved or hashed.
struct ClassId {
    std::string_view pretty_name;
    std::size_t size;

    /// Calls `thrower` and catches the pointer it throws. Returns that pointer converted to this
    /// class, or null if the object is not of this class or a derived class.
    const void* (*catch_pointer)(void (*thrower)(const void*), const void* object);
};

/// A `Need` or a `Given`.
struct Dependency {
    const ClassId* wanted;
    bool provided;
    const void* found = nullptr;  ///< The system's object, or the provider's Rule.
    Type type{};                  ///< The type given to a run-time rule. `wanted` is then null.
};

struct Rule {
    RuleKind kind = RuleKind::outside;
    SystemKind shape = SystemKind::passive;
    bool is_action = false;       ///< An acceptor whose operation can also be submitted.
    bool is_unlisted = false;     ///< Its action is left out of the lists of actions.
    bool passes_through = false;  ///< A translator that only applies its action as an operation.
    bool reads_receipts = false;
    bool any_action = false;      ///< An agent that returns a `Value`.
    bool self_contained = false;  ///< A system that reads only its own rows, and cannot propose.
    bool never_throws = false;
    bool reaches_world = false;  ///< A parameter, such as a Context, can access any row.
    bool declares = false;       ///< `reads` or `writes` was called.
    bool has_stage = false;      ///< If false, it runs in its group's stage, or in `update`.
    bool has_priority = false;
    std::optional<bool> parallel;
    RuleId group = no_rule;  ///< The compound system that this rule is a member of.
    RuleId id = 0;
    RuleId parent_system = 0;  ///< The system that this rule is part of, or else its own id.
    std::int32_t priority = 0;
    std::uint64_t name_hash = 0;
    std::string name;
    SourceLocation where;
    Stage stage = Stage::update;
    std::vector<std::string> former_names;
    std::vector<std::string> before;
    std::vector<std::string> after;

    Type subject;  ///< Its action, operation or event, or the type that it merges or guards.
    Type result;   ///< What an acceptor returns, if that is known.
    std::vector<ColumnUse> columns;
    std::vector<Dependency> dependencies;
    std::vector<Type> events;   ///< The event types that a system reads.
    std::vector<Type> actions;  ///< The action types that an agent can return.
    std::vector<Type> owned;
    std::vector<Type> reads;
    std::vector<Type> writes;
    std::vector<Type> slices;  ///< The resource behind each `Slice`.
    std::vector<Period> periods;
    std::vector<Rule> conditions;
    std::vector<Rule> task_count;  ///< At most one.
    std::vector<Rule> post_steps;  ///< Run after the body: a reducer, or steps and a scatter.
    std::optional<std::size_t> batch_size;
    std::shared_ptr<const Access> access;  ///< Null unless there is a declaration to enforce.
    const ClassId* provides = nullptr;
    Type provided;  ///< `optional<T>` for the provided type `T`, if `T` is described.
    const ClassId* item = nullptr;  ///< The type that the body returns, or a post step takes.
    std::unique_ptr<Items> (*make_items)() = nullptr;
    void (*copy_items)(Items* from, Items* to) = nullptr;  ///< Set if a step takes all items.

    std::shared_ptr<const void> callable;
    bool (*invoke)(const void* callable, const Call&) = nullptr;
    void (*run_batch)(const void* callable, Batch&, Context&) = nullptr;
    bool (*holds)(const void* callable, Entity, const void* const* rows) = nullptr;
    bool (*holds_for_batch)(const void* callable, const Batch&) = nullptr;

    // Set for a system that is defined as a class.
    std::shared_ptr<const void> object;
    bool is_needed = false;
    void (*throw_object)(const void*) = nullptr;

    /// Calls the rule. Returns true unless the callable returned false.
    bool operator()(const Call& call) const { return invoke(callable.get(), call); }
};

/// Exposes the private parts of a Context to the code that connects the engine to callables.
class ContextAccess {
public:
    /// Resets `context` for a call on another entity.
    static void enter(Context& context, Entity entity) {
        // A single 64-bit store, so that the processor can forward it to the load that follows.
        const std::uint64_t bits = bits_of(entity);
        std::memcpy(static_cast<void*>(&context.call_.entity), &bits, sizeof bits);
        context.rng_.reset();
        context.actions_ = 0;
    }

    /// Also sets `counts`, which numbers the call if it draws a random number.
    static void enter(Context& context, Entity entity, DrawCounts* counts) {
        enter(context, entity);
        context.call_.counts = counts;
    }

    /// Also sets `origin`, for a rule that works on a set that another rule proposed.
    static void enter(Context& context, Entity actor, DrawCounts* counts, const Rule& origin) {
        enter(context, actor, counts);
        context.call_.origin = &origin;
    }

    static const Rule& rule(const Context& context) { return *context.call_.rule; }

    static void provide(Context& context, const Rule& provider, void* result);
    static const Column* unseen_events(const Context& context, const TypeInfo& type);
    static Receipts receipts(const Context& context);

    /// Translates one action that an agent returned.
    static void act(Context& context, ValueView action);
};

}  // namespace takt::detail

[[gnu::always_inline]] inline takt::Context::Context(const detail::Shared<detail::WorldData>& world,
                                                     const detail::Invocation& call)
    : Reader{world, call.rule->access.get()},
      // Copied field by field: wide loads would stall on the caller's recent narrow stores.
      call_{call.stage_context, call.rule,   call.origin, call.entity,
            call.buffer,        call.counts, call.number, call.task},
      access_{call.rule->access.get()},
      id_{call.rule->id},
      priority_{call.rule->priority} {
    // Only an acceptor changes the world that it reads, so it must keep replaced views alive.
    views_ = call.rule->kind == detail::RuleKind::acceptor ? Views::hold : Views::remember_last;
}
