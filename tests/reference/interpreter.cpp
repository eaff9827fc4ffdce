// Phase by phase, what one stage does.

#include "reference/state.hpp"

#include <algorithm>
#include <functional>

namespace reference {
namespace {

struct Set {
    std::string origin;
    Entity actor;
    int priority = 0;
    std::vector<Step> steps;
    Verdict verdict{};
    std::vector<Entity> bound{};  ///< If set, the entity that all its steps are about.
};

struct Sent {
    Echo echo;
    Entity actor;
};

class StageRun {
public:
    StageRun(State& state, const std::set<std::string>& left_out)
        : snapshot_{state}, staged_{state}, left_out_{left_out} {}

    void run_input(const Tick& tick) {
        if (tick.first_throws) {
            failures.push_back(line("failure", "first", {}, Code::threw));
            skips.push_back(line("skip", "second", {}, Code::dependency_failed));
        } else {
            propose(tick, Source::first, "first");
            propose(tick, Source::second, "second");
        }
        skip_if_unmatched("grow", Sort::plain, Sort::paired);
        skip_if_unmatched("swell", Sort::paired, Sort::paired);
        skip_if_unmatched("actor", Sort::link, Sort::link);
        skip_if_unmatched("each", Sort::merged, Sort::merged);
        skip_if_unmatched("shrink", Sort::plain, Sort::plain);
        skip_if_unmatched("meddle", Sort::owned, Sort::owned);
        grow();
        rewrite("swell", Sort::paired,
                [&](std::uint32_t, Row& row) { row.x = std::min(row.x + tick.tuning.swell, 100); });
        rewrite("shrink", Sort::plain, [&](std::uint32_t, Row& row) {
            row.x = std::max(row.x - (row.y % 2 != 0 ? tick.tuning.shrink : 0), -100);
        });
        rewrite("meddle", Sort::owned, [](std::uint32_t, Row& row) { row.y = 0; });
        propose_per_entity(tick, Source::each, "each", Sort::merged);
        propose_per_entity(tick, Source::agent, "actor", Sort::link);
        const std::size_t first_submitted = sets_.size();
        propose(tick, Source::submitted, "submitted");

        std::vector<Sent> events = validate_round();
        for (std::size_t i = first_submitted; i != sets_.size(); ++i) {
            const Verdict& verdict = sets_[i].verdict;
            receipts.push_back(line("receipt", "", sets_[i].actor, verdict.code));
            receipts.back() += verdict.result ? " result " + std::to_string(*verdict.result) : "";
            for (const Entity entity : verdict.spawned) {
                receipts.back() += " spawned " + to_string(entity);
            }
        }
        finish(std::move(events));
    }

    void run_update(const Tick& tick) {
        snapshot_ = staged_;
        sets_.clear();
        propose(tick, Source::later, "later");
        finish(validate_round());
    }

    void run_late(const Tick& tick) {
        skip_if_unmatched("halve", Sort::merged, Sort::merged);
        skip_if_unmatched("drift", Sort::merged, Sort::merged);
        rewrite("halve", Sort::merged, [](std::uint32_t, Row& row) { row.y /= 2; });
        rewrite("drift", Sort::merged,
                [&](std::uint32_t, Row& row) { row.y += tick.tuning.drift; });
    }

    Trace receipts, rejections, failures, skips, echoes;
    int accepted = 0;

private:
    void skip_if_unmatched(const std::string& system, Sort one, Sort other) {
        if (!left_out_.contains(system) && std::ranges::none_of(staged_.rows, [&](const auto& row) {
                return row.first.first == one && staged_.find({other, row.first.second});
            })) {
            skips.push_back(line("skip", system, {}, Code::no_match));
        }
    }

    void add(const Script& script, const std::string& origin, Entity actor) {
        Set& set = sets_.emplace_back(Set{origin, actor, script.priority, script.steps});
        if (script.source == Source::submitted && !snapshot_.alive(actor)) {
            set.verdict.code = Code::gone;
            set.priority = 0;
        } else if (!script.valid) {
            set.verdict.code = Code::requirement;
        }
    }

    void propose(const Tick& tick, Source source, const std::string& origin) {
        for (const Script& script : tick.scripts) {
            if (script.source == source) {
                add(script, origin, {cast[script.actor], 0});
            }
        }
    }

    void propose_per_entity(const Tick& tick, Source source, const std::string& origin, Sort sort) {
        for (const std::uint32_t index : cast) {
            for (const Script& script : tick.scripts) {
                if (script.source == source && cast[script.actor] == index &&
                    snapshot_.find({sort, index})) {
                    add(script, origin, snapshot_.at(index));
                }
            }
        }
    }

    void grow() {
        for (const auto& [key, row] : snapshot_.rows) {
            if (!left_out_.contains("grow") && key.first == Sort::plain && row.y == 9 &&
                snapshot_.find({Sort::paired, key.second})) {
                failures.push_back(line("failure", "grow", snapshot_.at(key.second), Code::threw));
                return;
            }
        }
        rewrite("grow", Sort::plain, [&](std::uint32_t index, Row& row) {
            row.x = std::clamp(row.x + snapshot_.find({Sort::paired, index}).value_or(Row{}).y,
                               -100, 100);
        });
    }

    void rewrite(const std::string& system, Sort sort,
                 const std::function<void(std::uint32_t, Row&)>& edit) {
        for (auto& [key, row] : staged_.rows) {
            if (key.first != sort || left_out_.contains(system) ||
                (system == "grow" && !snapshot_.find({Sort::paired, key.second}))) {
                continue;
            }
            const Row old = row;
            edit(key.second, row);
            const bool trespasses = sort == Sort::owned && row != old;
            if (trespasses || staged_.broken_invariant(sort, key.second) != nullptr) {
                row = old;
                rejections.push_back(line("rejection", system, staged_.at(key.second),
                                          trespasses ? Code::not_owner : Code::invariant));
            }
        }
    }

    static void censor(Set& set) {
        const auto has = [&](auto test) { return std::ranges::any_of(set.steps, test); };
        if (has([](const Step& step) { return step.verb == Verb::add && step.a == 13; })) {
            set.verdict.code = Code::dropped;
        } else if (has([](const Step& step) { return step.verb == Verb::destroy; })) {
            set.priority = 1;
        }
    }

    std::vector<Sent> validate_round() {
        std::vector<Set*> order;
        for (Set& set : sets_) {
            if (set.verdict.code == Code::none) {
                censor(set);
            }
            order.push_back(&set);
        }
        std::ranges::stable_sort(order, std::greater{}, &Set::priority);
        std::vector<Sent> raised;
        std::vector<Sent> emitted;
        for (Set* set : order) {
            if (set->verdict.code == Code::none) {
                set->verdict = validate(set->steps, set->bound, snapshot_, staged_);
            }
            if (set->verdict.code == Code::none) {
                ++accepted;
            } else {
                rejections.push_back(line("rejection", set->origin, set->actor, set->verdict.code));
            }
            if (set->verdict.code == Code::constraint) {
                raised.push_back({{set->actor, 1}, set->actor});
            }
            for (const Echo& echo : set->verdict.events) {
                emitted.push_back({echo, set->actor});
            }
        }
        raised.insert(raised.end(), emitted.begin(), emitted.end());
        return raised;
    }

    void handle(const std::vector<Sent>& events) {
        sets_.clear();
        std::optional<Entity> thrower;
        for (const auto& [echo, actor] : events) {
            echoes.push_back("echo " + to_string(echo.target) + ' ' + std::to_string(echo.hops) +
                             ' ' + to_string(actor));
            const auto seen = snapshot_.alive(echo.target)
                                  ? snapshot_.find({Sort::plain, echo.target.index})
                                  : std::nullopt;
            if (echo.hops == fatal_hops) {
                thrower = std::min(thrower.value_or(actor), actor);
            } else if (echo.hops != 0 && seen) {
                const Step add{.verb = Verb::add, .part = Part::y, .a = seen->x % 3};
                const Step again{.verb = Verb::emit, .key = echo.hops - 1};
                sets_.push_back({"echo", actor, 0, {add, again}, {}, {echo.target}});
            }
        }
        if (thrower) {
            failures.push_back(line("failure", "echo", *thrower, Code::threw));
            sets_.clear();
        }
    }

    void finish(std::vector<Sent> events) {
        for (; !events.empty(); events = validate_round()) {
            handle(events);
        }
        staged_.dying.clear();
    }

    State snapshot_;
    State& staged_;
    const std::set<std::string>& left_out_;
    std::vector<Set> sets_;
};

}  // namespace

std::vector<Trace> interpret(const Scenario& scenario) {
    State state;
    state.rows = scenario.rows;
    state.floor = scenario.floor;
    state.ceiling = scenario.ceiling;
    std::vector<Trace> traces;
    for (const Tick& tick : scenario.ticks) {
        state.rated = tick.tuning.rated;
        StageRun run{state, scenario.left_out};
        run.run_input(tick);
        run.run_update(tick);
        run.run_late(tick);

        Trace& trace = traces.emplace_back();
        for (const Trace* lines :
             {&run.receipts, &run.rejections, &run.failures, &run.skips, &run.echoes}) {
            trace.insert(trace.end(), lines->begin(), lines->end());
        }
        trace.push_back("accepted " + std::to_string(run.accepted));
        trace.push_back("entities " + std::to_string(state.extent - state.dead.size()));
        for (const auto& [name, entity] : state.names) {
            trace.push_back(name + " is " + to_string(entity));
        }
        for (const auto& [key, row] : state.rows) {
            trace.push_back(describe(key, row) +
                            (key.first < Sort::pool ? ' ' + to_string(state.at(key.second)) : ""));
        }
    }
    return traces;
}

}  // namespace reference
