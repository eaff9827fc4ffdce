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
            views.emplace_back(type, rows[views.size()]);
        }
        return self.body(entity, {views.data(), views.size()});
    }
};

struct RunTimeQuery {
    std::function<void(Context&, QueryBatch&)> body;
    std::size_t taken;  ///< The columns after these only narrow the query.

    static void run(const void* callable, Batch& batch, Context& context) {
        const auto& self = *static_cast<const RunTimeQuery*>(callable);
        const Rule& rule = detail::ContextAccess::rule(context);
        auto rows = detail::construct<QueryBatch>(batch, context,
                                                  std::span{rule.columns}.first(self.taken));
        if (rows.size() != 0) {
            // Until an entity is entered there is none, and the batch has a random stream of its
            // own.
            rows.enter(0);
            detail::ContextAccess::enter(context, {});
            context.rng() = context.rng(~std::uint64_t{batch.first});
            self.body(context, rows);
        }
    }
};

struct RunTimeProvider {
    Type optional;
    std::function<Value(Context&)> body;

    static bool invoke(const void* callable, const detail::Call& call) {
        const auto& self = *static_cast<const RunTimeProvider*>(callable);
        const ValueRef result{self.optional, call.result};
        result.resize(1);
        const Value given = self.body(*call.context);
        if (given.type() != self.optional.element()) {
            throw Error{label_of(detail::ContextAccess::rule(*call.context)) + " must return a " +
                        self.optional.element().name()};
        }
        result.at(0).assign(given);
        return true;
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

RuleBuilder Rules::provide(RuleName name, const Type& type, std::function<Value(Context&)> body) {
    Rule rule;
    rule.kind = Kinds::provider;
    rule.reaches_world = true;
    rule.provided = Type::optional(type);
    rule.callable =
        std::make_shared<RunTimeProvider>(RunTimeProvider{rule.provided, std::move(body)});
    rule.invoke = RunTimeProvider::invoke;
    return {book(), enter(std::move(name), {}, std::move(rule))};
}

QueryBatch::QueryBatch(Batch& batch, Context& context, std::span<const detail::ColumnUse> columns)
    : batch_{batch}, context_{context}, columns_{columns} {
    batch.matches.for_each(
        [&](std::uint32_t at) { slots_[size_++] = static_cast<std::uint16_t>(at); });
}

void QueryBatch::throw_misuse(std::size_t column, std::size_t i) const {
    if (i >= size_ || column >= columns_.size()) {
        throw Error{"this batch has " + std::to_string(size_) + " entities and " +
                    std::to_string(columns_.size()) + " columns, counted from 0"};
    }
    throw Error{"the query only reads " + columns_[column].type.name() +
                ": list it under rewrites"};
}

SystemBuilder Systems::each_batch(RuleName name, Stage stage, const Query& query,
                                  std::function<void(Context&, QueryBatch&)> body) {
    Rule rule = rule_over(name, Kinds::system, query);
    rule.shape = SystemKind::query;
    rule.reaches_world = true;
    rule.callable =
        std::make_shared<RunTimeQuery>(RunTimeQuery{std::move(body), rule.columns.size()});
    rule.run_batch = RunTimeQuery::run;
    return add_system(std::move(name), std::move(stage), std::move(rule));
}

SystemBuilder Systems::each(
    RuleName name, Stage stage, const Query& query,
    std::function<void(Context&, std::span<const ValueRef>, std::span<const ValueView>)> body) {
    auto run = [columns = rule_over(name, Kinds::system, query).columns, body = std::move(body)](
                   Context& context, QueryBatch& batch) {
        for (std::size_t i = 0; i != batch.size(); ++i) {
            Row<ValueRef> rewrites;
            Row<ValueView> reads;
            for (std::size_t column = 0; column != columns.size(); ++column) {
                columns[column].rewrites ? rewrites.push_back(batch.edit(column, i))
                                         : reads.push_back(batch.row(column, i));
            }
            batch.enter(i);
            body(context, {rewrites.data(), rewrites.size()}, {reads.data(), reads.size()});
        }
    };
    return each_batch(std::move(name), std::move(stage), query, std::move(run));
}

}  // namespace takt
