// Starting a scenario on the engine, feeding it, and observing it.

#include "reference/engine.hpp"
#include "reference/engine_types.hpp"
#include "support/toys.hpp"

namespace reference::engine {
namespace {

template <Sort S>
void trace_rows(const takt::World& world, Trace& trace) {
    world.each([&](Entity entity, const Pair<S>& row) {
        trace.push_back(describe({S, entity.index}, {row.x, row.y}) + ' ' + to_string(entity));
    });
}

}  // namespace

// Built without rules, so the first world may break an invariant.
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

std::vector<std::uint32_t> scripts_of(const Tick& tick, Source source) {
    std::vector<std::uint32_t> numbers;
    for (std::uint32_t i = 0; i != tick.scripts.size(); ++i) {
        if (tick.scripts[i].source == source) {
            numbers.push_back(i);
        }
    }
    return numbers;
}

void submit(takt::Simulation& sim, const Tick& tick) {
    for (const std::uint32_t script : scripts_of(tick, Source::submitted)) {
        sim.submit(Entity{cast[tick.scripts[script].actor], 0}, test::Scripted{script});
    }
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

Trace trace_of(const takt::TickReport& report, const takt::World& after) {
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
    std::ranges::move(trace_of(after), std::back_inserter(trace));
    return trace;
}

}  // namespace reference::engine
