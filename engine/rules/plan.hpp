#pragma once

#include "rules/layout.hpp"

#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

namespace takt::detail {

using RuleList = boost::container::small_vector<const Rule*, 2>;

/// A change filter on one component.
struct Watcher {
    StoreTag tag;            ///< The tag of its backlog store.
    std::uint8_t recorded;   ///< The `Watch` bits that its system can see.
    bool matches_destroyed;  ///< Its query can match a destroyed entity.
};

/// The rules that concern one type. Lists are in plan order.
struct TypeRules {
    const Rule* owner = nullptr;
    const Rule* gate = nullptr;
    const Rule* merge = nullptr;
    const Rule* acceptor = nullptr;
    RuleList invariants;
    RuleList translators;
    RuleList readers;                     ///< Systems that take its `Events`.
    std::vector<std::uint32_t> handlers;  ///< Positions in `Plan::handlers`.
    std::vector<Watcher> watchers;
};

/// Numbers the shadows: the private copies that one system makes of one component or resource.
using ShadowId = std::uint32_t;
inline constexpr ShadowId no_shadow = UINT32_MAX;

struct ShadowPlan {
    const TypeInfo* type;
    Role role;
    const Rule* rewriter;
    ShadowId earlier;  ///< The shadow of the stage's previous rewriter of this type.
};

/// Where a per-entity rule gets one component from, or a chunked system a resource.
struct ColumnPlan {
    const TypeInfo* type;
    ShadowId source = no_shadow;  ///< The latest shadow to read, ahead of the snapshot.
    ShadowId target = no_shadow;  ///< The shadow that the rule writes.
    const Rule* foreign_owner = nullptr;

    /// Nothing needs the old rows, so a stage with no submitted action writes without a shadow.
    bool in_place = false;

    Presence presence = Presence::required;
    std::uint8_t watch = 0;
    StoreTag backlog = 0;  ///< The backlog's tag, if the component is watched.
};

/// An invariant as one rewriter must check it.
struct InvariantPlan {
    const Rule* rule;
    std::vector<ColumnPlan> columns;
};

struct SystemPlan : Ordered {
    std::vector<ColumnPlan> columns{};
    std::vector<ColumnPlan> slices{};  ///< Parallel to `Rule::slices`.
    std::vector<InvariantPlan> invariants{};
    ShadowId first_shadow = 0;  ///< Its shadows are [first_shadow, end_shadow).
    ShadowId end_shadow = 0;
    bool guarded = false;       ///< Its rewrites must pass an invariant or an owner check.
    bool all_in_place = false;  ///< Every column that it rewrites is `in_place`.
    bool filtered = false;      ///< It has a change filter.
    bool open = false;          ///< A query that requires no component.
};

struct StagePlan {
    Stage stage;
    std::uint64_t name_hash = 0;
    std::size_t number = 0;
    bool in_fixed_loop = false;
    bool shuffled = false;
    bool idle = true;                   ///< None of its systems has a body.
    bool has_mail = false;              ///< Some system reads events or receipts.
    bool asks_for_threads = false;      ///< Some system may use threads even in a small world.
    std::vector<SystemPlan> systems{};  ///< Includes agents.
    std::vector<ShadowPlan> shadows{};

    /// Positions in `systems`, grouped in waves. Waves run in order, and each can run in parallel.
    std::vector<std::vector<std::uint32_t>> waves{};
};

/// A schedule, checked, wired and put in order. Immutable, so simulations and threads share it.
class Plan : public std::enable_shared_from_this<Plan> {
public:
    /// With `tolerate`, a plan that has a cycle can be inspected, but must not be run.
    enum class Cycles : std::uint8_t { refuse, tolerate };

    /// Throws `Error` if the rules are unsound.
    explicit Plan(const RuleBook& book, Cycles cycles = Cycles::refuse);
    Plan(const Plan&) = delete;
    Plan& operator=(const Plan&) = delete;
    ~Plan() = default;

    [[nodiscard, gnu::always_inline]] const TypeRules& of(const TypeInfo& type) const {
        const TypeRules* known = index_[type];
        return known != nullptr ? *known : no_rules_;
    }

    /// Throws if the rules use another type of the same name.
    void check_name(const TypeInfo& type) const;

    /// Returns the types that the rules use or store, sorted by name.
    [[nodiscard]] std::vector<const TypeInfo*> types() const;

    /// Returns whether the type has an owner, and `author` is not part of that owner.
    [[nodiscard]] bool is_foreign(const TypeRules& type, RuleId author) const {
        return type.owner != nullptr && !is_within(rules, author, type.owner->id);
    }

    std::vector<Rule> rules;     ///< By id.
    std::vector<Rule> declared;  ///< The rules as registered, for a reload to start from.
    Settings settings;
    std::vector<StagePlan> stages;
    std::size_t loop_start = 0;  ///< The fixed loop's stages are [loop_start, loop_end).
    std::size_t loop_end = 0;
    StagePlan host_stage;  ///< Host edits run in it. It has no systems.
    RuleList resolvers;
    RuleList constraints;
    std::vector<Ordered> handlers;
    std::vector<const TypeInfo*> owned;    ///< Owned types, in the order their owners are asked.
    std::vector<const TypeInfo*> watched;  ///< The types that change filters watch.
    std::vector<Type> actions;             ///< The types that can be submitted, sorted by name.
    std::vector<std::string> warnings;

private:
    void warn_of_idle_classes();
    void index_types();
    void index_rules();
    void index_order(RuleLayout& layout);
    void index_watchers(const Rule& system);
    void check_index() const;
    void claim(const Rule*& place, const Rule& rule, const char* relation, const Type& type);
    void plan_stages(RuleLayout& layout);

    boost::unordered_flat_map<TypeId, TypeRules> by_type_;
    TypeMap<const TypeRules*> index_;  ///< Points into `by_type_`, once that is complete.
    boost::unordered_flat_map<std::uint64_t, const TypeInfo*> by_name_hash_;
    TypeRules no_rules_;
};

/// Resolves each rule's dependencies, and sets up its access checks. Defined in wire.cpp.
void wire(std::vector<Rule>& rules);

/// Fills in a stage whose systems are `order`. Defined in stage_plan.cpp.
void plan_systems(StagePlan& stage, std::vector<Ordered> order, const Plan& plan);

}  // namespace takt::detail
