// Declarations of the rules that belong to no stage.

#include "python/native/conditions.hpp"
#include "python/native/model.hpp"

#include <takt/text.hpp>

namespace takt::python {
namespace {

Rules& home_of(BuiltModel& built, const py::dict& options) {
    if (!options.contains("part_of")) {
        return built.model.schedule();
    }
    const auto name = options["part_of"].cast<std::string>();
    const auto found = built.systems.find(name);
    return found != built.systems.end() ? found->second
                                        : throw Error{"no owner or system " + in_quotes(name) +
                                                      " has been declared before this rule"};
}

void resolve_with(const Callback& body, std::span<Proposal> sets, Context& ctx) {
    as_rule([&] {
        Call call{body.environment(), ctx};
        call.proposals = sets;
        call.sets.assign(sets.begin(), sets.end());
        const std::uint64_t count = sets.size();
        body(call, std::array{ValueView::of(count)});
    });
}

RuleBuilder add_rule_of(Rules& rules, const std::string& kind, const RuleName& name,
                        const Type& subject, const Callback& body) {
    if (kind == "translate") {
        return rules.translate(name, subject,
                               [body](UpdateSet& set, ValueView action, Context& ctx) {
                                   as_rule([&] {
                                       Call call{body.environment(), ctx};
                                       call.sets.push_back(set);
                                       body(call, std::array{action});
                                   });
                               });
    }
    if (kind == "accept" || kind == "action") {
        const auto accept = [run = acceptor_of(body)](Staged& staged, ValueView operation) {
            return run(staged, operation);
        };
        return kind == "action" ? rules.action(name, subject, accept)
                                : rules.accept(name, subject, accept);
    }
    if (kind == "resolve") {
        return rules.resolve(name, [body](Proposal& set, Context& ctx) {
            resolve_with(body, {&set, 1}, ctx);
        });
    }
    if (kind == "resolve_all") {
        return rules.resolve_all(name, subject, [body](std::span<Proposal> sets, Context& ctx) {
            resolve_with(body, sets, ctx);
        });
    }
    if (kind == "handle") {
        return rules.handle(name, subject, [body](ValueView event, Context& ctx) {
            as_rule([&] { body(Call{body.environment(), ctx}, std::array{event}); });
        });
    }
    if (kind == "provide") {
        return rules.provide(name, subject, [body, &shape = shape_of(subject)](Context& ctx) {
            return as_rule([&] { return value_from(shape, body(Call{body.environment(), ctx})); });
        });
    }
    return rules.constraint(name, [body](Check& check) {
        return as_rule([&] {
            Call call{body.environment(), check};
            call.check = &check;
            const py::object result = body(call);
            return result.is_none() || verdict_from(result);
        });
    });
}

void declare_rule(BuiltModel& built, const py::tuple& label, py::handle plan,
                  const py::dict& options, const std::string& kind, py::handle subject) {
    const Type type = subject.is_none() ? Type{} : type_in(subject);
    apply_rule_options(
        add_rule_of(home_of(built, options), kind, rule_name_in(label), type, built.callback(plan)),
        options);
}

void declare_invariant(BuiltModel& built, const py::tuple& label, const py::list& components,
                       const py::tuple& body, bool is_expression) {
    const Condition holds =
        is_expression
            ? compile_condition(body)
            : [check = built.callback(body)](Entity entity, std::span<const ValueView> rows) {
                  return as_rule([&] {
                      return verdict_from(check(Call{check.environment(), nullptr}, entity, rows));
                  });
              };
    built.model.schedule().invariant(rule_name_in(label), types_in(components), holds);
}

void declare_merge(BuiltModel& built, const py::tuple& label, py::handle stored, py::handle plan) {
    const Target& target = target_of(stored);
    const SourceLocation where = rule_name_in(label).where;
    if (plan.is_none()) {
        return built.model.schedule().merge(target.stored->type, last_wins, where);
    }
    const auto merge = [body = built.callback(plan), &shape = *target.value](
                           ValueView snapshot, ValueView staged, ValueView proposed) {
        return as_rule([&] {
            return value_from(shape, body(Call{body.environment(), nullptr},
                                          std::array{snapshot, staged, proposed}));
        });
    };
    built.model.schedule().merge(target.stored->type, merge, where);
}

void allow_operation(BuiltModel& built, const py::tuple& label, py::handle operation) {
    const Type& type = type_in(operation);
    built.model.schedule()
        .translate({"submit " + type.name(), rule_name_in(label).where}, type,
                   [](UpdateSet& set, ValueView action) { set.apply(action); })
        .writes({type});
}

}  // namespace

std::function<Value(Staged&, ValueView)> acceptor_of(Callback body) {
    return [body = std::move(body)](Staged& staged, ValueView operation) {
        return as_rule([&] {
            Call call{body.environment(), staged};
            call.staged = &staged;
            call.sets.push_back(staged);
            return result_from(body(call, std::array{operation}));
        });
    };
}

void bind_rules(py::class_<BuiltModel>& models) {
    models.def("rule", declare_rule).def("invariant", declare_invariant);
    models.def("merge", declare_merge).def("allow", allow_operation);
}

}  // namespace takt::python
