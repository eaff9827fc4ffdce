// The rules of scenario.hpp, written against the public API.

#include "reference/engine_types.hpp"
#include "support/toys.hpp"

#include <algorithm>

namespace reference::engine {
namespace {

using takt::Context;
using takt::Stage;
using test::Scripted;

std::int8_t clamped(int value) {
    return static_cast<std::int8_t>(std::clamp(value, -100, 100));
}

const Tick& tick_of(const Scenario& scenario, const Context& ctx) {
    return scenario.ticks[ctx.tick() - 1];
}

void propose(const Scenario& scenario, Source source, Context& ctx) {
    for (const Script& script : tick_of(scenario, ctx).scripts) {
        if (script.source == source &&
            (!ctx.entity() || ctx.entity().index == cast[script.actor])) {
            auto set = ctx.propose(ctx.entity() ? ctx.entity() : Entity{cast[script.actor], 0});
            write(set, script);
        }
    }
}

std::vector<Scripted> actions_of(const Tick& tick, Source source,
                                 std::optional<std::uint32_t> actor) {
    std::vector<Scripted> actions;
    for (std::uint32_t i = 0; i != tick.scripts.size(); ++i) {
        if (tick.scripts[i].source == source && (!actor || cast[tick.scripts[i].actor] == actor)) {
            actions.push_back({i});
        }
    }
    return actions;
}

void add_systems(takt::Schedule& rules, const Scenario& scenario) {
    rules.system("first", Stage::input, [&](Context& ctx) {
        propose(scenario, Source::first, ctx);
        if (tick_of(scenario, ctx).first_throws) {
            throw std::runtime_error{"as scripted"};
        }
    });
    rules
        .system("second", Stage::input,
                [&](Context& ctx) { propose(scenario, Source::second, ctx); })
        .after("first");
    rules.each("grow", Stage::input, [](Plain& plain, const Paired& paired) {
        plain.x = clamped(plain.x + paired.y);
        if (plain.y == 9) {
            throw std::runtime_error{"nine"};
        }
    });
    rules.each("swell", Stage::input,
               [](Paired& row) { row.x = static_cast<std::int8_t>(std::min(row.x + 7, 100)); });
    rules.agent("actor", Stage::input, [&](Link&, Entity self, Context& ctx) {
        return actions_of(tick_of(scenario, ctx), Source::agent, self.index);
    });
    rules.each("each", Stage::input,
               [&](const Merged&, Context& ctx) { propose(scenario, Source::each, ctx); });
    rules.each("shrink", Stage::input, [](Plain& row) {
        row.x = static_cast<std::int8_t>(std::max(row.x - (row.y % 2 != 0 ? 20 : 0), -100));
    });
    rules.each("meddle", Stage::input, [](Owned& row) { row.y = 0; });
    rules.system("later", Stage::update,
                 [&](Context& ctx) { propose(scenario, Source::later, ctx); });
    rules.each("halve", Stage::late, [](Merged& row) noexcept { row.y /= 2; });
    rules.each("drift", Stage::late,
               [](Merged& row) noexcept { row.y = static_cast<std::int8_t>(row.y + 3); });
    rules.translate("script", [&](takt::UpdateSet& set, const Scripted& action, Context& ctx) {
        write(set, tick_of(scenario, ctx).scripts[action.index]);
    });
}

int accept_move(takt::Staged& staged, const Move& move) {
    const std::optional<Owned> source = staged.try_get<Owned>(move.from);
    if (!source) {
        staged.reject("no vault");
        return 0;
    }
    const int left = source->x - move.amount;
    staged.require(left >= 0, "not enough");
    staged.set(move.from, &Owned::x, left);
    staged.add(move.to, &Owned::x, move.amount);
    staged.emit(Echo{move.to, 0});
    return left;
}

void censor(takt::Proposal& set) {
    bool destroys = false;
    for (const takt::Update update : set.updates()) {
        if (update.verb() == Verb::add && update.value().as<std::int8_t>() == 13) {
            set.drop("unlucky");
            return;
        }
        destroys = destroys || update.verb() == Verb::destroy;
    }
    if (destroys) {
        set.set_priority(1);
    }
}

bool rate(takt::Check& check) {
    const Pool* staged = check.try_resource<Pool>();
    const Pool* before = staged == nullptr ? nullptr : check.snapshot().try_resource<Pool>();
    check.raise(Echo{check.set().actor(), 1});
    return before == nullptr || staged->x - before->x <= 30;
}

void echo(const Echo& event, Context& ctx) {
    if (event.hops == fatal_hops) {
        throw std::runtime_error{"too loud"};
    }
    if (const auto* seen = ctx.try_get<Plain>(event.target); seen != nullptr && event.hops != 0) {
        auto set = ctx.propose();
        set.add(event.target, &Plain::y, seen->x % 3);
        set.emit(Echo{event.target, event.hops - 1});
    }
}

takt::Schedule rules_for(const Scenario& scenario) {
    takt::Schedule rules;
    add_systems(rules, scenario);
    rules.invariant("floor", [](const Plain& row) { return row.x >= -40; });
    rules.invariant("ceiling", [](const Plain& plain, const Paired& paired) {
        return plain.x + paired.x <= 90;
    });
    rules.system("keeper")
        .owns<Owned>([](const Owned& row) { return row.x == 0; })
        .accept("move", accept_move);
    rules.resolve("censor", censor);
    if (scenario.rated) {
        rules.constraint("rate", rate);
    }
    rules.handle("echo", echo);
    rules.merge<Merged>([](const Merged& snapshot, const Merged& staged, const Merged& proposed) {
        return Merged{clamped(staged.x + proposed.x - snapshot.x),
                      clamped(staged.y + proposed.y - snapshot.y)};
    });
    return rules;
}

/// Built without rules, so the first world may break an invariant.
takt::World first_world(const Scenario& scenario) {
    static const takt::World crowd = [] {
        takt::Simulation sim{takt::Schedule{}};
        for (std::uint32_t i = 0; i != population; ++i) {
            sim.spawn();
        }
        return sim.world();
    }();
    Script script;
    for (const auto& [key, row] : scenario.rows) {
        const auto number = [](std::uint32_t index) {
            return static_cast<std::size_t>(std::ranges::find(cast, index) - cast.begin()) %
                   cast.size();
        };
        script.steps.push_back({Verb::insert,
                                key.first,
                                Part::row,
                                {Who::original, number(key.second)},
                                {Who::original, number(row.to.index)},
                                static_cast<int>(key.second),
                                row.x,
                                row.y});
    }
    test::Bench builder;
    builder.sim.restore(crowd);
    builder.edit([&](takt::UpdateSet& set) { write(set, script); });
    return builder.world();
}

template <Sort S>
void trace_rows(const takt::World& world, Trace& trace) {
    world.each([&](Entity entity, const Pair<S>& row) {
        trace.push_back(describe({S, entity.index}, {row.x, row.y}) + ' ' + to_string(entity));
    });
}

Trace trace_of(const takt::World& world) {
    Trace trace{"entities " + std::to_string(world.entity_count())};
    for (int key = 1; key != 4; ++key) {
        if (const Entity entity = world.find(name_for(key))) {
            trace.push_back(std::string{world.name_of(entity)} + " is " + to_string(entity));
        }
    }
    trace_rows<Sort::plain>(world, trace);
    trace_rows<Sort::paired>(world, trace);
    trace_rows<Sort::owned>(world, trace);
    trace_rows<Sort::merged>(world, trace);
    world.each([&](Entity entity, const Link& link) {
        trace.push_back(describe({Sort::link, entity.index}, {0, 0, link.to.at(0)}) + ' ' +
                        to_string(entity));
    });
    if (const Pool* pool = world.try_resource<Pool>()) {
        trace.push_back(describe({Sort::pool, 0}, {pool->x, pool->y}));
    }
    for (const auto& [key, page] : world.table<Book>()) {
        trace.push_back(describe({Sort::book, key}, {page.x, page.y}));
    }
    return trace;
}

Trace trace_of(const takt::TickReport& report) {
    Trace trace;
    for (const takt::Receipt& receipt : report.receipts) {
        trace.push_back(line("receipt", "", receipt.actor, receipt.code));
        trace.back() += receipt.result ? " result " + to_string(receipt.result) : "";
        for (const Entity entity : receipt.spawned) {
            trace.back() += " spawned " + to_string(entity);
        }
    }
    for (const auto& [what, list] : {std::pair{"rejection", &report.rejections},
                                     {"failure", &report.failures},
                                     {"skip", &report.skips}}) {
        for (const takt::Explanation& entry : *list) {
            trace.push_back(line(what, entry.origin, entry.actor, entry.code));
        }
    }
    for (const takt::Event& event : report.events) {
        const Echo& sent = event.value.as<Echo>();
        trace.push_back("echo " + to_string(sent.target) + ' ' + std::to_string(sent.hops) + ' ' +
                        to_string(event.actor));
    }
    trace.push_back("accepted " + std::to_string(report.accepted_sets));
    return trace;
}

}  // namespace
}  // namespace reference::engine

reference::EngineRun reference::run_on_engine(const Scenario& scenario, unsigned threads,
                                              bool keep_snapshots) {
    using namespace engine;
    takt::Options options = test::quiet();
    options.threads = threads;
    takt::Simulation sim{rules_for(scenario), options};
    sim.restore(first_world(scenario));

    EngineRun run;
    std::vector<std::pair<takt::World, Trace>> snapshots;
    for (const Tick& tick : scenario.ticks) {
        if (keep_snapshots) {
            snapshots.emplace_back(sim.world(), trace_of(sim.world()));
            run.hash = sim.hash();  // Fills the caches that the tick must then keep right.
        }
        for (const Scripted action : actions_of(tick, Source::submitted, {})) {
            sim.submit(Entity{cast[tick.scripts[action.index].actor], 0}, action);
        }
        Trace& trace = run.traces.emplace_back(trace_of(sim.tick()));
        std::ranges::move(trace_of(sim.world()), std::back_inserter(trace));
    }
    for (const auto& [world, trace] : snapshots) {
        if (trace_of(world) != trace) {
            run.traces.push_back({"a snapshot has changed"});
        }
    }
    run.hash = sim.hash();
    return run;
}
