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
    outside,  ///< Stands for "host" and "submitted" as origins.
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
    gate,  ///< An owner's answer to a RowRequest.

    // The further callables of a system. They are held by it, and are not in the schedule's list.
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
    std::uint32_t first = 0;  ///< The index of slot 0.

    /// If not 0, the matches are exactly the slots below this.
    std::uint32_t dense = 0;

    std::uint32_t failed_slot = 0;  ///< Set when the rule throws.
    Mask matches;
    const Page* generations = nullptr;
    Items* items = nullptr;                      ///< Where a pipeline gathers.
    std::array<const Page*, max_columns> pages;  ///< Null for an optional component with none.
    std::array<const Backlog*, max_columns> backlogs;  ///< Set for watched components only.
    std::array<void*, max_columns> rows;               ///< The start of each component's page.
    std::array<const void*, max_columns> next;         ///< The same for the batch after, if any.
    bool is_large = false;  ///< Its columns are too big for the inner caches.

    /// For each required component, where in `rows` the row of each slot is. A dense batch has
    /// every match at its slot.
    std::array<const std::uint16_t*, max_columns> positions;

    /// Null if the slot has none in that column.
    [[nodiscard]] void* row(std::size_t column, std::uint32_t slot) const {
        const Page* page = pages[column];
        return page == nullptr || !page->has(slot) ? nullptr
                                                   : static_cast<std::byte*>(rows[column]) +
                                                         page->position(slot) * page->type->size;
    }
};

/// What one task of a chunked system, or one batch of a pipeline, works on.
struct Portion {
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

    /// The UpdateSet, Staged, Proposal, span of them, Check, RowRequest or Portion.
    void* tool = nullptr;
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
    bool filter_only = false;  ///< It is there for a change filter, and does not make a query.
    std::uint8_t watch = 0;
};

/// A system is due when the time, divided by `period`, leaves `remainder`.
struct Cadence {
    std::uint64_t period;
    std::uint64_t remainder;
};

/// A C++ class that is not described. Never part of any data.
struct ClassId {
    std::string_view pretty_name;
    std::size_t size;

    /// Catches the pointer that `thrower` throws, if it points to this class or one derived from
    /// it.
    const void* (*catch_pointer)(void (*thrower)(const void*), const void* object);
};

/// A `Need` or a `Given`.
struct Dependency {
    const ClassId* wanted;
    bool provided;
    const void* found = nullptr;  ///< The system's object, or the provider's Rule.
};

struct Rule {
    RuleKind kind = RuleKind::outside;
    SystemKind shape = SystemKind::passive;
    bool is_action = false;   ///< An acceptor whose operation can also be submitted.
    bool hands_over = false;  ///< As a translator, it only applies its action.
    bool reads_receipts = false;
    bool any_action = false;      ///< An agent that returns a `Value`.
    bool self_contained = false;  ///< A system that reads only its own rows, and cannot propose.
    bool never_throws = false;
    bool reaches_world = false;  ///< It takes something through which it could touch any row.
    bool declares = false;       ///< `reads` or `writes` was called.
    bool has_stage = false;      ///< Else it is in its group's, or in `update`.
    bool has_priority = false;
    std::optional<bool> parallel;
    RuleId group = no_rule;  ///< The compound system that it is a member of.
    RuleId id = 0;
    RuleId principal = 0;  ///< The system that it is part of, or its own id.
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
    std::vector<Type> events;   ///< That a system reads.
    std::vector<Type> actions;  ///< That an agent can return.
    std::vector<Type> owned;
    std::vector<Type> reads;
    std::vector<Type> writes;
    std::vector<Type> slices;  ///< The resource behind each `Slice`.
    std::vector<Cadence> cadences;
    std::vector<Rule> conditions;
    std::vector<Rule> task_count;  ///< At most one.
    std::vector<Rule> sequels;     ///< What follows the body: a reducer, or steps and a scatter.
    std::optional<std::size_t> batch_size;
    std::shared_ptr<const Access> access;  ///< Null unless there is a declaration to enforce.
    const ClassId* provides = nullptr;
    const ClassId* item = nullptr;  ///< What its body returns, or what a sequel takes.
    std::unique_ptr<Items> (*make_items)() = nullptr;
    void (*copy_items)(Items* from, Items* to) = nullptr;  ///< Set for a step that takes them all.

    std::shared_ptr<const void> callable;
    bool (*invoke)(const void* callable, const Call&) = nullptr;
    void (*run_batch)(const void* callable, Batch&, Context&) = nullptr;
    bool (*holds)(const void* callable, Entity, const void* const* rows) = nullptr;
    bool (*holds_for_batch)(const void* callable, const Batch&) = nullptr;

    // A system that is a class.
    std::shared_ptr<const void> object;
    bool is_needed = false;
    void (*throw_object)(const void*) = nullptr;

    /// True unless the callable returned false.
    bool operator()(const Call& call) const { return invoke(callable.get(), call); }
};

/// The parts of a Context that only the glue between engine and callables uses.
class ContextAccess {
public:
    /// Begins the call for another entity.
    static void enter(Context& context, Entity entity) {
        // In one store, which the processor can forward to the load that is about to follow.
        const std::uint64_t bits = bits_of(entity);
        std::memcpy(static_cast<void*>(&context.call_.entity), &bits, sizeof bits);
        context.rng_.reset();
        context.actions_ = 0;
    }

    /// The same for a call that `counts` is to number, if it draws.
    static void enter(Context& context, Entity entity, DrawCounts* counts) {
        enter(context, entity);
        context.call_.counts = counts;
    }

    /// The same for a rule that judges another set.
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
      // One by one: wide loads would wait for the fields that the caller has just stored.
      call_{call.moment, call.rule,   call.origin, call.entity,
            call.lane,   call.counts, call.number, call.task},
      access_{call.rule->access.get()},
      id_{call.rule->id},
      priority_{call.rule->priority} {
    // Only an acceptor's world changes under it, which can replace a view that it is still using.
    views_ = call.rule->kind == detail::RuleKind::acceptor ? Views::hold : Views::remember_last;
}
