// The rules of scenario.hpp, written against the public API.

#include "reference/engine.hpp"
#include "reference/engine_types.hpp"
#include "support/toys.hpp"

#include <algorithm>

namespace reference::engine {
namespace {

using takt::Context;
using takt::Stage;
using test::Scripted;

void may_throw() {
    if (calls_until_throw()-- == 0) {
        throw std::runtime_error{"as planted"};
    }
}

std::int8_t clamped(int value) {
    return static_cast<std::int8_t>(std::clamp(value, -100, 100));
}

const Tick& tick_of(const Scenario& scenario, const Context& ctx) {
    may_throw();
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

std::vector<Scripted> actions_of(const Tick& tick, Entity agent) {
    std::vector<Scripted> actions;
    for (const std::uint32_t script : scripts_of(tick, Source::agent)) {
        if (cast[tick.scripts[script].actor] == agent.index) {
            actions.push_back({script});
        }
    }
    return actions;
}

auto swell_by(int amount) {
    return
        [amount](Paired& row) { row.x = static_cast<std::int8_t>(std::min(row.x + amount, 100)); };
}

auto shrink_by(int amount) {
    return [amount](Plain& row) {
        may_throw();
        row.x = static_cast<std::int8_t>(std::max(row.x - (row.y % 2 != 0 ? amount : 0), -100));
    };
}

void add_systems(takt::Schedule& rules, const Scenario& scenario, const Tuning& tuning) {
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
    rules.each("swell", Stage::input, swell_by(tuning.swell));
    rules.agent("actor", Stage::input, [&](Link&, Entity self, Context& ctx) {
        return actions_of(tick_of(scenario, ctx), self);
    });
    rules.each("each", Stage::input,
               [&](const Merged&, Context& ctx) { propose(scenario, Source::each, ctx); });
    rules.each("shrink", Stage::input, shrink_by(tuning.shrink));
    rules.each("meddle", Stage::input, [](Owned& row) { row.y = 0; });
    rules.system("later", Stage::update,
                 [&](Context& ctx) { propose(scenario, Source::later, ctx); });
    rules.each("halve", Stage::late, [](Merged& row) noexcept { row.y /= 2; });
    rules.each("drift", Stage::late, [drift = tuning.drift](Merged& row) noexcept {
        row.y = static_cast<std::int8_t>(row.y + drift);
    });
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
    may_throw();
    staged.add(move.to, &Owned::x, move.amount);
    staged.emit(Echo{move.to, 0});
    return left;
}

void censor(takt::Proposal& set) {
    may_throw();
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
    may_throw();
    const Pool* staged = check.try_resource<Pool>();
    const Pool* before = staged == nullptr ? nullptr : check.snapshot().try_resource<Pool>();
    check.raise(Echo{check.set().actor(), 1});
    return before == nullptr || staged->x - before->x <= 30;
}

void echo(const Echo& event, Context& ctx) {
    may_throw();
    if (event.hops == fatal_hops) {
        throw std::runtime_error{"too loud"};
    }
    if (const auto* seen = ctx.try_get<Plain>(event.target); seen != nullptr && event.hops != 0) {
        auto set = ctx.propose();
        set.add(event.target, &Plain::y, seen->x % 3);
        set.emit(Echo{event.target, event.hops - 1});
    }
}

}  // namespace

std::atomic<std::int64_t>& calls_until_throw() {
    static std::atomic<std::int64_t> calls = -1;
    return calls;
}

std::string drift_script(const Tuning& tuning) {
    return R"(takt.each("drift", { stage = "late", writes = { "Merged" } }, )"
           "function(row) row.y = row.y + " +
           std::to_string(tuning.drift) + " end)";
}

void retune(takt::Schedule& rules, const Scenario& scenario, const Tuning& tuning) {
    rules.each("swell", Stage::input, swell_by(tuning.swell));
    rules.each("shrink", Stage::input, shrink_by(tuning.shrink));
    rules.constraint("rate", rate);
    for (const std::string name : {"swell", "shrink", "rate"}) {
        if (name == "rate" ? !tuning.rated : scenario.left_out.contains(name)) {
            rules.remove(name);
        }
    }
}

takt::Schedule rules_for(const Scenario& scenario, const Tuning& tuning) {
    takt::Schedule rules;
    add_systems(rules, scenario, tuning);
    for (const std::string& system : scenario.left_out) {
        rules.remove(system);
    }
    rules.register_types<Plain, Paired, Owned, Merged, Link, Pool, Book>();
    rules.invariant("floor", [&](const Plain& row) {
        may_throw();
        return row.x >= scenario.floor;
    });
    rules.invariant("ceiling", [&](const Plain& plain, const Paired& paired) {
        return plain.x + paired.x <= scenario.ceiling;
    });
    rules.system("keeper")
        .owns<Owned>([](const Owned& row) { return row.x == 0; })
        .accept("move", accept_move);
    rules.resolve("censor", censor);
    if (tuning.rated) {
        rules.constraint("rate", rate);
    }
    rules.handle("echo", echo);
    rules.merge<Merged>([](const Merged& snapshot, const Merged& staged, const Merged& proposed) {
        may_throw();
        return Merged{clamped(staged.x + proposed.x - snapshot.x),
                      clamped(staged.y + proposed.y - snapshot.y)};
    });
    return rules;
}

}  // namespace reference::engine
