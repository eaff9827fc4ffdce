// Declarations of systems, queries and agents.

#include "python/native/model.hpp"
#include "python/native/values.hpp"

namespace takt::python {
namespace {

/// Calls a Python function for each entity of a batch.
struct EachEntity {
    Callback body;
    std::vector<std::pair<Shape*, bool>> columns;  ///< Each with whether it is rewritten.
    bool is_agent;

    void operator()(Context& ctx, QueryBatch& batch) const {
        as_rule([&] {
            const Call call{body.environment(), ctx};
            Callback::Arguments arguments{body, call};
            boost::container::small_vector<py::object, 8> rows(columns.size());
            for (std::size_t i = 0; i != batch.size(); ++i) {
                batch.enter(i);
                const py::object result = arguments(batch.entity(i), [&](std::size_t column) {
                    const auto [shape, rewrites] = columns[column];
                    return rows[column] = to_python(*shape, batch.row(column, i),
                                                    rewrites ? Form::editable : Form::plain);
                });
                for (std::size_t column = 0; column != columns.size(); ++column) {
                    if (columns[column].second && !rows[column].is_none()) {
                        from_python(*columns[column].first, rows[column], batch.edit(column, i));
                    }
                }
                take_result(ctx, result);
            }
        });
    }

    void take_result(Context& ctx, const py::object& result) const {
        if (result.is_none()) {
            return;
        }
        if (!is_agent) {
            throw py::type_error{"only an agent can return actions: declare this rule with agent"};
        }
        if (!PyList_Check(result.ptr()) && !PyTuple_Check(result.ptr()) &&
            !PyGen_Check(result.ptr())) {
            return ctx.act(record_from(result));
        }
        for (const py::handle action : result) {
            ctx.act(record_from(action));
        }
    }
};

/// Calls a Python function once for a batch, with its entities and copies of its columns.
struct EachBatch : EachEntity {
    void operator()(Context& ctx, QueryBatch& batch) const {
        as_rule([&] {
            const Call call{body.environment(), ctx};
            std::vector<Entity> entities;
            std::vector<Values> copies;
            for (const auto& [shape, rewrites] : columns) {
                copies.emplace_back(*shape, batch.size());
            }
            for (std::size_t i = 0; i != batch.size(); ++i) {
                entities.push_back(batch.entity(i));
                for (std::size_t column = 0; column != columns.size(); ++column) {
                    copies[column].at(i).assign(batch.row(column, i));
                }
            }
            batch.enter(0);
            Callback::Arguments{body, call}({}, [&](std::size_t which) {
                return which == 0 ? py::object{array_of<std::int64_t>(entities)}
                                  : py::cast(copies, py::return_value_policy::copy);
            });
            for (std::size_t column = 0; column != columns.size(); ++column) {
                for (std::size_t i = 0; columns[column].second && i != batch.size(); ++i) {
                    batch.edit(column, i).assign(copies[column].at(i));
                }
            }
        });
    }
};

void apply_system_options(BuiltModel& built, const RuleName& name, SystemBuilder system,
                          const py::dict& options) {
    apply_rule_options(system, options);
    system.reads_events(types_in(options["events"]));
    for (const Type& type : types_in(options["given"])) {
        system.given(type);
    }
    for (const Type& type : types_in(options["owns"])) {
        system.owns(type);
    }
    if (options.contains("every")) {
        system.every(options["every"].cast<std::int64_t>(),
                     options.attr("get")("offset", 0).cast<std::int64_t>());
    }
    if (options.contains("when")) {
        system.when([body = built.callback(options["when"])](Context& ctx) {
            return as_rule([&] { return verdict_from(body(Call{body.environment(), ctx})); });
        });
    }
    built.systems.emplace(name.text, system);
}

Stage stage_in(const py::dict& options) {
    return Stage{options.attr("get")("stage", "update").cast<std::string>()};
}

void declare_system(BuiltModel& built, const py::tuple& label, py::handle plan,
                    const py::dict& options) {
    const RuleName name = rule_name_in(label);
    const auto run = [body = built.callback(plan)](Context& ctx) {
        as_rule([&] { body(Call{body.environment(), ctx}); });
    };
    apply_system_options(built, name, built.model.schedule().system(name, stage_in(options), run),
                         options);
}

/// `components` has the four lists of a `Query`.
void declare_query(BuiltModel& built, const py::tuple& label, py::handle plan,
                   const py::dict& options, const std::string& kind, const py::tuple& components) {
    const RuleName name = rule_name_in(label);
    const Query query{types_in(components[0]), types_in(components[1]), types_in(components[2]),
                      types_in(components[3])};
    EachEntity run{built.callback(plan), {}, kind == "agent"};
    for (std::size_t list = 0; list != components.size(); ++list) {
        for (const py::handle component : components[list]) {
            run.columns.emplace_back(target_of(component).stored, list % 2 == 0);
        }
    }
    Schedule& schedule = built.model.schedule();
    SystemBuilder system = kind == "batch"
                               ? schedule.each_batch(name, stage_in(options), query, EachBatch{run})
                               : schedule.each_batch(name, stage_in(options), query, run);
    if (run.is_agent) {
        system.acts();
    }
    if (options.attr("get")("receipts", false).cast<bool>()) {
        system.reads_receipts();
    }
    system.serial().with(types_in(options["having"])).without(types_in(options["without"]));
    system.changed(types_in(options["changed"]))
        .added(types_in(options["added"]))
        .removed(types_in(options["removed"]));
    apply_system_options(built, name, system, options);
}

void declare_owner(BuiltModel& built, const py::tuple& label, const py::list& owned,
                   py::handle plan) {
    const RuleName name = rule_name_in(label);
    SystemBuilder system = built.model.schedule().system(name);
    for (const Type& type : types_in(owned)) {
        if (plan.is_none()) {
            system.owns(type);
            continue;
        }
        const auto allows = [body = built.callback(plan)](const RowRequest& request, ValueView row,
                                                          Context& ctx) {
            const std::string author{request.author};
            const std::array values{row, ValueView::of(request.creates),
                                    request.key ? request.key : ValueView::of(request.entity),
                                    ValueView::of(author)};
            return as_rule([&] {
                return verdict_from(body(Call{body.environment(), ctx}, values));
            });
        };
        system.owns(type, allows, name.where);
    }
    built.systems.emplace(name.text, system);
}

}  // namespace

void bind_systems(py::class_<BuiltModel>& models) {
    models.def("system", declare_system).def("query", declare_query).def("owner", declare_owner);
}

}  // namespace takt::python
