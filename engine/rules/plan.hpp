#pragma once

#include "rules/layout.hpp"

#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

namespace takt::detail {

using RuleList = boost::container::small_vector<const Rule*, 2>;

/// A change filter on one component.
struct Watcher {
    StoreTag tag;           ///< Of its backlog.
    std::uint8_t recorded;  ///< The `Watch` bits that its system can see.
    bool takes_departed;    ///< Its query can match an entity that is gone.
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
    ShadowId earlier;  ///< Of the stage's previous rewriter of this type.
};

/// Where a per-entity rule gets one component from, or a chunked system a resource.
struct ColumnPlan {
    const TypeInfo* type;
    ShadowId source = no_shadow;  ///< The last of the shadows that lie over the snapshot.
    ShadowId target = no_shadow;  ///< The shadow that it rewrites.
    const Rule* foreign_owner = nullptr;

    /// Nothing can see or need the old rows, so a stage with no submitted action skips the shadow.
    bool in_place = false;

    Presence presence = Presence::required;
    std::uint8_t watch = 0;
    StoreTag backlog = 0;  ///< If it is watched.
};

/// An invariant as one rewriter must check it.
struct InvariantPlan {
    const Rule* rule;
    std::vector<ColumnPlan> columns;
};

struct SystemPlan : Ordered {
    std::vector<ColumnPlan> columns{};
    std::vector<ColumnPlan> slices{};  ///< Parallel to the rule's.
    std::vector<InvariantPlan> invariants{};
    ShadowId first_shadow = 0;  ///< Its own are from here up to `end_shadow`.
    ShadowId end_shadow = 0;
    bool guarded = false;       ///< Its rewrites have an invariant or an owner to pass.
    bool all_in_place = false;  ///< Every column that it rewrites is.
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
    bool has_mail = false;              ///< One of them reads events or receipts.
    bool asks_for_threads = false;      ///< One of them may, however small the world.
    std::vector<SystemPlan> systems{};  ///< Agents too.
    std::vector<ShadowPlan> shadows{};

    /// Positions in `systems`. Those of one wave can run at once, after the waves before it.
    std::vector<std::vector<std::uint32_t>> waves{};
};

/// A schedule, checked, wired and put in order. Immutable, so simulations and threads share it.
class Plan {
public:
    /// With `tolerate`, a plan that has a cycle is good for reading, but not for running.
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

    /// Those that the rules use or store, by name.
    [[nodiscard]] std::vector<const TypeInfo*> types() const;

    /// Whether someone other than `author`'s system owns the type.
    [[nodiscard]] bool is_foreign(const TypeRules& type, RuleId author) const {
        return type.owner != nullptr && !is_within(rules, author, type.owner->id);
    }

    std::vector<Rule> rules;     ///< By id.
    std::vector<Rule> declared;  ///< The same as they were registered, for a reload to start from.
    Settings settings;
    std::vector<StagePlan> stages;
    std::size_t loop_start = 0;  ///< The stages of the fixed loop are from here up to `loop_end`.
    std::size_t loop_end = 0;
    StagePlan host_stage;  ///< Host edits run in it. It has no systems.
    RuleList resolvers;
    RuleList constraints;
    std::vector<Ordered> handlers;
    std::vector<const TypeInfo*> owned;    ///< In the order in which owners are asked.
    std::vector<const TypeInfo*> watched;  ///< By change filters.
    std::vector<Type> actions;             ///< That can be submitted, by name.
    std::vector<std::string> warnings;

private:
    void warn_of_idle_classes();
    void index_types();
    void index_rules();
    void index_order(Layout& layout);
    void index_watchers(const Rule& system);
    void check_index() const;
    void claim(const Rule*& place, const Rule& rule, const char* relation, const Type& type);
    void plan_stages(Layout& layout);

    boost::unordered_flat_map<TypeId, TypeRules> by_type_;
    TypeMap<const TypeRules*> index_;  ///< Into `by_type_`, once that is whole.
    boost::unordered_flat_map<std::uint64_t, const TypeInfo*> by_name_hash_;
    TypeRules no_rules_;
};

/// Finds what each rule needs. Defined in wire.cpp.
void wire(std::vector<Rule>& rules);

/// Fills in a stage whose systems are `order`. Defined in stage_plan.cpp.
void plan_systems(StagePlan& stage, std::vector<Ordered> order, const Plan& plan);

}  // namespace takt::detail
