// Per-entity rules over run-time types: the loops of row_loop.hpp, interpreted.

#include <takt/systems.hpp>

#include "rules/rule_book.hpp"

#include <boost/container/static_vector.hpp>

namespace takt {
namespace {

using detail::Batch;
using detail::Rule;

template <class T>
using Row = boost::container::static_vector<T, detail::max_columns>;

struct RunTimeInvariant {
    std::vector<Type> components;
    std::function<bool(Entity, std::span<const ValueView>)> body;

    static bool holds(const void* callable, Entity entity, const void* const* rows) {
        const auto& self = *static_cast<const RunTimeInvariant*>(callable);
        Row<ValueView> views;
        for (const Type& type : self.components) {
            views.emplace_back(detail::info_of(type), rows[views.size()]);
        }
        return self.body(entity, {views.data(), views.size()});
    }
};

struct RunTimeEach {
    std::function<void(Context&, std::span<const ValueRef>, std::span<const ValueView>)> body;
    std::size_t taken;  ///< The columns after these only narrow the query.

    static void run(const void* callable, Batch& batch, Context& context) {
        const auto& self = *static_cast<const RunTimeEach*>(callable);
        const Rule& rule = detail::ContextAccess::rule(context);
        batch.matches.for_each([&](std::uint32_t slot) {
            Row<ValueRef> rewrites;
            Row<ValueView> reads;
            for (std::size_t i = 0; i != self.taken; ++i) {
                const detail::TypeInfo& type = detail::info_of(rule.columns[i].type);
                void* row = batch.row(i, slot);
                if (rule.columns[i].rewrites) {
                    rewrites.emplace_back(type, row);
                } else {
                    reads.emplace_back(type, row);
                }
            }
            batch.failed_slot = slot;
            detail::ContextAccess::enter(context,
                                         detail::entity_at(batch.first, slot, batch.generations));
            self.body(context, {rewrites.data(), rewrites.size()}, {reads.data(), reads.size()});
        });
    }
};

Rule rule_over(const RuleName& name, detail::RuleKind kind, const Query& query) {
    Rule rule;
    rule.kind = kind;
    for (const Type& type : query.rewrites) {
        rule.columns.push_back({type, true});
    }
    for (const Type& type : query.reads) {
        rule.columns.push_back({type, false});
    }
    for (const Type& type : query.optional_rewrites) {
        rule.columns.push_back({type, true, detail::Presence::optional});
    }
    for (const Type& type : query.optional_reads) {
        rule.columns.push_back({type, false, detail::Presence::optional});
    }
    if ((rule.columns.empty() && kind == detail::RuleKind::invariant) ||
        rule.columns.size() > detail::max_columns) {
        throw Error{"rule \"" + name.text + "\" must take from 1 to 32 components"};
    }
    return rule;
}

}  // namespace

RuleBuilder Rules::invariant(RuleName name, const std::vector<Type>& components,
                             std::function<bool(Entity, std::span<const ValueView>)> body) {
    Rule rule = rule_over(name, Kinds::invariant, {.reads = components});
    rule.callable =
        std::make_shared<RunTimeInvariant>(RunTimeInvariant{components, std::move(body)});
    rule.holds = RunTimeInvariant::holds;
    return {book(), enter(std::move(name), {}, std::move(rule))};
}

SystemBuilder Systems::each(
    RuleName name, Stage stage, const Query& query,
    std::function<void(Context&, std::span<const ValueRef>, std::span<const ValueView>)> body) {
    Rule rule = rule_over(name, Kinds::system, query);
    rule.shape = SystemKind::query;
    rule.reaches_world = true;
    rule.callable =
        std::make_shared<RunTimeEach>(RunTimeEach{std::move(body), rule.columns.size()});
    rule.run_batch = RunTimeEach::run;
    return add_system(std::move(name), std::move(stage), std::move(rule));
}

}  // namespace takt
