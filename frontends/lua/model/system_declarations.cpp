// Declarations of stages, systems and agents.

#include "lua/api/api.hpp"
#include "lua/model/builder.hpp"
#include "lua/model/lua_query.hpp"

#include <algorithm>

namespace takt::frontend {
namespace {

std::vector<std::string> system_options(std::vector<std::string> more) {
    more.insert(more.begin(), {"stage", "reads", "writes", "before", "after", "priority", "every",
                               "offset", "when", "events", "given", "owns"});
    return more;
}

Stage stage_in(const UntypedValue& options) {
    return options["stage"] ? Stage{options["stage"].as_text()} : Stage::update;
}

void shape_system(Builder& builder, SystemBuilder system, const UntypedValue& options) {
    system.reads_events(builder.types(options["events"]));
    for (const Type& type : builder.types(options["given"])) {
        system.given(type);
    }
    for (const Type& type : builder.types(options["owns"])) {
        system.owns(type);
    }
    order_rule(system, options);
    if (options["offset"] && !options["every"]) {
        throw Error{"the option offset needs the option every"};
    }
    if (options["every"]) {
        system.every(options["every"].as_integer(),
                     options["offset"] ? options["offset"].as_integer() : 0);
    }
    if (options["when"]) {
        system.when(
            [script = builder.script, function = options["when"].as_function()](Context& ctx) {
                return script->holds(function, Frame::of(ctx), Budget::for_all, push_frame);
            });
    }
}

void declare_system(Builder& builder, const Declaration& call) {
    const auto [options, body] = options_and_body(call, 1);
    allow_options(options, system_options({}));
    const SystemBuilder system = builder.schedule.system(
        {call.arguments[0].as_text(), call.where}, stage_in(options),
        [script = builder.script, function = body.function](Context& ctx) {
            script->call(function, Frame::of(ctx), Budget::for_all, push_frame, [](Lua) {});
        });
    shape_system(builder, system, options);
    if (options["reads"] || options["writes"]) {
        declare_access(builder, system, options);
    }
    take_parts(builder, system, call);
}

void declare_query(Builder& builder, const Declaration& call) {
    const bool is_agent = call.kind == "agent";
    const auto [options, body] = options_and_body(call, 1);
    std::vector<std::string> known =
        system_options({"optional_writes", "optional_reads", "with", "without", "changed", "added",
                        "removed", "also"});
    if (is_agent) {
        known.insert(known.end(), {"receipts", "actions"});
    }
    allow_options(options, known);
    const Query query{builder.types(options["writes"]), builder.types(options["reads"]),
                      builder.types(options["optional_writes"]),
                      builder.types(options["optional_reads"])};
    LuaQuery run{.script = builder.script, .function = body.function, .is_agent = is_agent};
    for (const auto* types :
         {&query.rewrites, &query.reads, &query.optional_rewrites, &query.optional_reads}) {
        for (const Type& type : *types) {
            run.columns.emplace_back(type,
                                     types == &query.rewrites || types == &query.optional_rewrites);
        }
    }
    const auto parameters = static_cast<std::size_t>(body.parameters);
    run.takes_entity = parameters > run.columns.size();
    run.actions =
        options["actions"] ? std::optional{builder.types(options["actions"])} : std::nullopt;

    SystemBuilder system = builder.schedule.each_batch({call.arguments[0].as_text(), call.where},
                                                       stage_in(options), query, run);
    if (is_agent) {
        system.acts(run.actions);
    }
    if (options["receipts"].is_true()) {
        system.reads_receipts();
    }
    if (parameters <= run.columns.size() + 1 && !options["when"]) {
        system.reads<>();  // Without the context, the function can touch only its own rows.
    }
    system.with(builder.types(options["with"])).without(builder.types(options["without"]));
    system.changed(builder.types(options["changed"])).added(builder.types(options["added"]));
    system.removed(builder.types(options["removed"]));
    shape_system(builder, system, options);
    if (options["also"]) {
        allow_options(options["also"], {"reads", "writes"});
        declare_access(builder, system, options["also"]);
    }
    take_parts(builder, system, call);
}

void declare_stage(Builder& builder, const Declaration& call) {
    const UntypedValue& options = call.arguments[1];
    allow_options(options, {"after", "each_step"});
    builder.schedule.add_stage_after(
        Stage{options["after"].as_text()}, Stage{call.arguments[0].as_text()},
        options["each_step"].is_true() ? Runs::each_step : Runs::each_tick);
}

void declare_shuffled(Builder& builder, const Declaration& call) {
    builder.schedule.shuffled(Stage{call.arguments[0].as_text()});
}

void declare_step(Builder& builder, const Declaration& call) {
    Value nanoseconds = Value::of(Decimal<9>{});
    store_nearest(nanoseconds.edit(), call.arguments[0].text);
    const Int128 units = nanoseconds.as<Decimal<9>>().units();
    builder.schedule.set_step(
        Duration{static_cast<std::int64_t>(std::clamp<Int128>(units, 0, INT64_MAX))});
}

}  // namespace

std::vector<DeclarationKind> system_declarations() {
    constexpr auto phase = DeclarationKind::Phase::rules;
    return {{"system", phase, declare_system},
            {"each", phase, declare_query},
            {"agent", phase, declare_query},
            {"stage", DeclarationKind::Phase::types, declare_stage},
            {"shuffled", phase, declare_shuffled},
            {"step", phase, declare_step}};
}

}  // namespace takt::frontend
