#pragma once

#include "rules/ordering.hpp"
#include "rules/rule_book.hpp"

#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

namespace takt::detail {

using RuleList = boost::container::small_vector<const Rule*, 2>;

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
};

/// Numbers the shadows: the private copies that one system makes of one component.
using ShadowId = std::uint32_t;
inline constexpr ShadowId no_shadow = UINT32_MAX;

struct ShadowPlan {
    const TypeInfo* type;
    const Rule* rewriter;
    ShadowId earlier;  ///< Of the stage's previous rewriter of this type.
};

/// Where a per-entity rule gets one component from.
struct ColumnPlan {
    const TypeInfo* type;
    ShadowId source = no_shadow;  ///< The last of the shadows that lie over the snapshot.
    ShadowId target = no_shadow;  ///< The shadow that it rewrites.
    const Rule* foreign_owner = nullptr;

    /// Nothing can see or need the old rows, so a stage with no submitted action skips the shadow.
    bool in_place = false;
};

/// An invariant as one rewriter must check it.
struct InvariantPlan {
    const Rule* rule;
    std::vector<ColumnPlan> columns;
};

struct SystemPlan : Ordered {
    std::vector<ColumnPlan> columns;
    std::vector<InvariantPlan> invariants;
    bool guarded = false;  ///< Its rewrites have an invariant or an owner to pass.
};

struct StagePlan {
    Stage stage;
    std::uint64_t name_hash = 0;
    std::size_t number = 0;
    bool in_fixed_loop = false;
    bool shuffled = false;
    std::vector<SystemPlan> systems{};  ///< Agents too.
    std::vector<ShadowPlan> shadows{};

    /// Positions in `systems`. Those of one wave can run at once, after the waves before it.
    std::vector<std::vector<std::uint32_t>> waves{};
};

/// A schedule, checked, wired and put in order. Immutable, so simulations and threads share it.
class Plan {
public:
    /// Throws `Error` if the rules are unsound.
    explicit Plan(const RuleBook& book);
    Plan(const Plan&) = delete;
    Plan& operator=(const Plan&) = delete;
    ~Plan() = default;

    [[nodiscard]] const TypeRules& of(const TypeInfo& type) const {
        const auto found = by_type_.find(&type);
        return found == by_type_.end() ? no_rules_ : found->second;
    }

    /// Throws if the rules use another type of the same name.
    void check_name(const TypeInfo& type) const;

    /// Whether someone other than `author`'s system owns the type.
    [[nodiscard]] bool is_foreign(const TypeRules& type, RuleId author) const {
        return type.owner != nullptr && rules[author].principal != type.owner->id;
    }

    std::vector<Rule> rules;  ///< By id.
    Settings settings;
    std::vector<StagePlan> stages;
    StagePlan host_stage;  ///< Host edits run in it. It has no systems.
    RuleList resolvers;
    RuleList constraints;
    std::vector<Ordered> handlers;
    std::vector<const TypeInfo*> owned;  ///< In the order in which owners are asked.
    std::vector<std::string> warnings;

private:
    void index_types();
    void index_rules();
    void check_index() const;
    void claim(const Rule*& place, const Rule& rule, const char* relation, const Type& type);
    void plan_stages();
    std::vector<Ordered> ordered(const std::string& group, bool (*belongs)(const Rule&));

    boost::unordered_flat_map<const TypeInfo*, TypeRules> by_type_;
    boost::unordered_flat_map<std::uint64_t, const TypeInfo*> by_name_hash_;
    TypeRules no_rules_;
};

/// Checks names, and finds what each rule needs. Defined in wire.cpp.
void wire(std::vector<Rule>& rules);

/// Fills in a stage whose systems are `order`. Defined in stage_plan.cpp.
void plan_systems(StagePlan& stage, std::vector<Ordered> order, const Plan& plan);

}  // namespace takt::detail
