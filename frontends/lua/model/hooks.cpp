#include "lua/model/hooks.hpp"

#include "lua/api/api.hpp"

namespace takt::frontend {
namespace {

/// One of the script's model callbacks, such as its set-up. False if the script has none.
struct Hook {
    Hook(const Builder& builder, int number) : script{builder.script}, function{number} {}
    Hook(const Builder& builder, const char* kind)
        : Hook{builder, builder.hooks.contains(kind) ? builder.hooks.find(kind)->second : 0} {}

    explicit operator bool() const { return function != 0; }

    /// Runs the callback with permission to edit `sim`. `stream` names its random stream, and is
    /// also its second argument if `passes_it`.
    void edit(Simulation& sim, std::string_view stream, bool passes_it = false) const {
        Rng rng = sim.rng(stream);
        const auto push = [&](Lua lua) {
            push_frame(lua);
            passes_it ? push_text(lua, stream) : void();
        };
        script->call(function, {.reader = &sim.world(), .sim = &sim, .host_rng = &rng},
                     Budget::for_all, push, [](Lua) {});
    }

    [[nodiscard]] Value measure(const World& world) const {
        Value result;
        script->call(function, {.reader = &world}, Budget::for_all, push_frame, [&](Lua lua) {
            try {
                result = read_plain_value(lua, 1);
            } catch (const Error& error) {
                throw Error{vm_of(lua).place_of(function) + error.what()};
            }
        });
        return result ? result : Value::of(std::optional<double>{});
    }

    std::shared_ptr<Script> script;
    int function;
};

using Base = std::shared_ptr<const Model>;

/// Returns those of the parameters that the base model has.
Value parameters_of_base(const Model& base, ValueView parameters) {
    Value own = base.defaults();
    for (std::size_t i = 0; i != own.size(); ++i) {
        own.edit().at(i).assign(parameters[own.name_at(i)]);
    }
    return own;
}

void add_parameters(Model& model, const Builder& builder, const Base& base, const Model& holder) {
    const auto check_all = [base, check = Hook{builder, "check"}](ValueView parameters) {
        if (base && base->defaults()) {
            base->check_parameters(parameters_of_base(*base, parameters));
        }
        if (check) {
            check.script->call(
                check.function, {}, Budget::for_all, [&](Lua lua) { push_value(lua, parameters); },
                [](Lua) {});
        }
    };
    for (const Value& row : holder.parameter_rows(holder.defaults())) {
        model.defaults() ? model.add_parameters(row) : model.parameters(row, check_all);
    }
    for (const Builder::Parameter& each : builder.parameters) {
        model.help(each.name, each.help, each.read);
    }
    for (const Field& each :
         base && base->defaults() ? base->defaults().type().fields() : std::vector<Field>{}) {
        model.help(each.name, base->help_of(each.name), base->read_of(each.name));
    }
}

void add_set_up(Model& model, const Builder& builder, const Base& base) {
    model.setup(
        [base, resources = builder.resources, setup = Hook{builder, "setup"}](Simulation& sim) {
            if (base) {
                base->run_setup(sim, base->parameters_in(sim.world()));
            }
            for (const Value& resource : resources) {
                sim.set_resource(resource);
            }
            setup ? setup.edit(sim, "setup") : void();
        });
    model.population([base, population = Hook{builder, "population"}](Simulation& sim) {
        base ? base->run_population(sim) : void();
        population ? population.edit(sim, "population") : void();
    });
    model.on_new_name(
        [base, spawn = Hook{builder, "on_new_name"}](Simulation& sim, std::string_view name) {
            if (spawn) {
                spawn.edit(sim, name, true);
            } else if (base) {
                base->entity_named(sim, name);
            }
        });
}

}  // namespace

Model model_from(const Builder& builder) {
    const Base base =
        builder.base == nullptr ? nullptr : std::make_shared<const Model>(*builder.base);
    Model model{builder.name, builder.summary};
    model.schedule() = builder.schedule;
    if (const std::optional<Model>& holder = builder.script->parameters) {
        add_parameters(model, builder, base, *holder);
    }
    add_set_up(model, builder, base);
    if (const Hook ends{builder, "ends_when"}) {
        model.ends_when([ends](const World& world) {
            return ends.script->holds(ends.function, {.reader = &world}, Budget::for_all,
                                      push_frame);
        });
    } else if (base && base->ends_by_itself()) {
        model.ends_when([base](const World& world) { return base->has_ended(world); });
    }
    for (std::size_t i = 0; base && i != base->metric_names().size(); ++i) {
        model.metric(
            base->metric_names()[i],
            [base, i](const World& world) { return base->measure(world, i); },
            base->metric_info(base->metric_names()[i]));
    }
    for (const auto& [name, function, info] : builder.metrics) {
        model.metric(
            name,
            [metric = Hook{builder, function}](const World& world) {
                return metric.measure(world);
            },
            info);
    }
    return model;
}

}  // namespace takt::frontend
