// Stages, systems and agents.

#include "rules/rule_book.hpp"
#include "script/api/api.hpp"
#include "script/model/builder.hpp"
#include "script/model/lua_query.hpp"

#include <algorithm>

namespace takt::detail {
namespace {

std::vector<std::string> system_options(std::vector<std::string> more) {
    more.insert(more.begin(), {"stage", "reads", "writes", "before", "after", "priority", "every",
                               "offset", "when", "events"});
    return more;
}

Stage stage_in(const Literal& options) {
    return options["stage"] ? Stage{options["stage"].as_text()} : Stage::update;
}

Rule& last_rule(Builder& builder) {
    RuleBook& book = book_of(builder.schedule);
    return book.edit(book.rules().back().id);
}

void shape_system(Builder& builder, SystemBuilder system, const Literal& options) {
    last_rule(builder).events = builder.types(options["events"]);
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
                bool holds = false;
                script->call(function, Frame::of(ctx), Budget::for_all, push_frame,
                             [&](Lua lua) { holds = lua_toboolean(lua, 1) != 0; });
                return holds;
            });
    }
}

void declare_system(Builder& builder, const Declaration& call) {
    const auto [options, body] = options_and_body(call, 1);
    options.allow_only(system_options({}));
    const SystemBuilder system = builder.schedule.system(
        {call.arguments[0].as_text(), call.where}, stage_in(options),
        [script = builder.script, function = body.function](Context& ctx) {
            script->call(function, Frame::of(ctx), Budget::for_all, push_frame, [](Lua) {});
        });
    shape_system(builder, system, options);
    if (options["reads"] || options["writes"]) {
        declare_access(builder, system, options);
    }
}

// The engine's query over run-time types is given a body that runs a page at a time.
void declare_query(Builder& builder, const Declaration& call) {
    const bool is_agent = call.kind == "agent";
    const auto [options, body] = options_and_body(call, 1);
    std::vector<std::string> known =
        system_options({"optional_writes", "optional_reads", "with", "without", "changed", "added",
                        "removed", "also"});
    if (is_agent) {
        known.insert(known.end(), {"receipts", "actions"});
    }
    options.allow_only(known);
    const Query query{builder.types(options["writes"]), builder.types(options["reads"]),
                      builder.types(options["optional_writes"]),
                      builder.types(options["optional_reads"])};
    SystemBuilder system = builder.schedule.each({call.arguments[0].as_text(), call.where},
                                                 stage_in(options), query, {});
    Rule& rule = last_rule(builder);
    const std::size_t taken = rule.columns.size();
    const auto parameters = static_cast<std::size_t>(body.parameters);
    rule.callable = std::make_shared<LuaQuery>(
        LuaQuery{builder.script, body.function, taken, parameters > taken});
    rule.run_batch = LuaQuery::run;
    rule.kind = is_agent ? RuleKind::agent : RuleKind::system;
    rule.actions = builder.types(options["actions"]);
    rule.any_action = is_agent && !options["actions"];
    rule.reads_receipts = options["receipts"].is_true();
    rule.reaches_world = parameters > taken + 1;
    system.with(builder.types(options["with"])).without(builder.types(options["without"]));
    system.changed(builder.types(options["changed"])).added(builder.types(options["added"]));
    system.removed(builder.types(options["removed"]));
    shape_system(builder, system, options);
    if (options["also"]) {
        options["also"].allow_only({"reads", "writes"});
        declare_access(builder, system, options["also"]);
    }
}

void declare_stage(Builder& builder, const Declaration& call) {
    const Literal& options = call.arguments[1];
    options.allow_only({"after", "each_step"});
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

}  // namespace takt::detail
