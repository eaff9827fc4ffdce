#include "reference/state.hpp"

#include <algorithm>

namespace reference {
namespace {

/// Thrown to abandon a set.
struct Rejected {
    Code code;
};

void demand(bool condition, Code code) {
    if (!condition) {
        throw Rejected{code};
    }
}

bool fits(int value) {
    return value >= INT8_MIN && value <= INT8_MAX;
}

std::optional<Row> only(std::optional<Row> row, Part part) {
    if (row && part != Part::row) {
        return Row{part == Part::x ? row->x : row->y};
    }
    return row;
}

bool compares(const Row& staged, takt::Is comparison, const Row& wanted) {
    const std::array outcomes{staged == wanted, staged != wanted,
                              staged<wanted, staged <= wanted, staged> wanted, staged >= wanted};
    return outcomes.at(static_cast<std::size_t>(comparison));
}

class Attempt {
public:
    Attempt(const State& snapshot, const State& before, const std::vector<Entity>& bound)
        : snapshot_{snapshot}, before_{before}, bound_{bound}, now{before} {}

    void apply(const Step& step) {
        const Entity entity = bound_.empty() ? step.who.among(verdict.spawned) : bound_.front();
        const Entity other = step.other.among(verdict.spawned);
        if (step.verb == Verb::spawn) {
            spawn(name_for(step.key));
        } else if (step.verb == Verb::emit) {
            verdict.events.push_back({entity, step.key});
        } else if (step.verb == Verb::apply) {
            move(entity, other, step.a);
        } else if (step.verb != Verb::destroy && step.sort >= Sort::pool) {
            apply_to_row(step, {step.sort, step.sort == Sort::book ? step.key : 0}, other);
        } else if (!now.alive(entity)) {
            demand(step.if_alive, Code::gone);
        } else if (step.verb == Verb::destroy) {
            destroy(entity);
        } else {
            apply_to_row(step, {step.sort, entity.index}, other);
        }
    }

    void check() {
        for (const auto& [sort, index] : written_) {
            demand(now.broken_invariant(sort, index) == nullptr, Code::invariant);
        }
        const auto staged_pool = now.find({Sort::pool, 0});
        const auto snapshot_pool = snapshot_.find({Sort::pool, 0});
        demand(
            !now.rated || !staged_pool || !snapshot_pool || staged_pool->x - snapshot_pool->x <= 30,
            Code::constraint);
    }

private:
    void apply_to_row(const Step& step, RowKey key, Entity other) {
        const std::optional<Row> row = now.find(key);
        const Row given = step.sort == Sort::link ? Row{0, 0, other} : Row{step.a, step.b};
        const bool owned = step.sort == Sort::owned;
        if (step.verb == Verb::require_unchanged) {
            demand(only(row, step.part) == only(snapshot_.find(key), step.part), Code::changed);
            return;
        }
        if (step.verb == Verb::insert) {
            demand(!row, Code::present);
            demand(!owned || given.x == 0, Code::owner_refused);
            write(key, given);
            return;
        }
        const bool conflicts = step.verb == Verb::set && only(before_.find(key), step.part) !=
                                                             only(snapshot_.find(key), step.part);
        demand(row.has_value(), conflicts ? Code::write_conflict : Code::absent);
        if (step.verb == Verb::require) {
            const Row wanted = step.part == Part::row ? given : Row{step.a};
            demand(compares(*only(row, step.part), step.comparison, wanted), Code::requirement);
        } else if (step.verb == Verb::remove) {
            demand(!owned || row->x == 0, Code::owner_refused);
            now.rows.erase(key);
        } else {
            demand(!owned, Code::not_owner);
            demand(!conflicts || step.sort == Sort::merged, Code::write_conflict);
            write(key, step.verb == Verb::set ? replaced(step, key, *row, given, conflicts)
                                              : summed(step, *row));
        }
    }

    [[nodiscard]] Row replaced(const Step& step, RowKey key, Row row, const Row& given,
                               bool merges) const {
        const Row base = snapshot_.find(key).value_or(Row{});
        const auto settle = [&](int staged, int in_snapshot, int proposed) {
            return merges ? std::clamp(staged + proposed - in_snapshot, -100, 100) : proposed;
        };
        if (step.part != Part::y) {
            row.x = settle(row.x, base.x, given.x);
        }
        if (step.part != Part::x) {
            row.y = settle(row.y, base.y, step.part == Part::y ? given.x : given.y);
        }
        row.to = given.to;
        return row;
    }

    static Row summed(const Step& step, Row row) {
        int& field = step.part == Part::x ? row.x : row.y;
        field += step.verb == Verb::add ? step.a : -step.a;
        demand(fits(field), Code::overflow);
        return row;
    }

    void write(RowKey key, const Row& row) {
        now.rows[key] = row;
        written_.push_back(key);
    }

    void spawn(const std::string& name) {
        demand(!now.names.contains(name), Code::name_taken);
        const auto free =
            std::ranges::find_if(now.dead, [&](std::uint32_t i) { return !now.dying.contains(i); });
        const Entity entity = now.at(free == now.dead.end() ? now.extent++ : *free);
        now.dead.erase(entity.index);
        if (!name.empty()) {
            now.names[name] = entity;
        }
        verdict.spawned.push_back(entity);
    }

    void destroy(Entity entity) {
        demand(now.find({Sort::owned, entity.index}).value_or(Row{}).x == 0, Code::owner_refused);
        std::erase_if(now.rows, [&](const auto& row) {
            return row.first.first < Sort::pool && row.first.second == entity.index;
        });
        std::erase_if(now.names, [&](const auto& name) { return name.second == entity; });
        now.generations[entity.index] = entity.generation + 1;
        now.dead.insert(entity.index);
        now.dying.insert(entity.index);
    }

    void move(Entity from, Entity to, int amount) {
        const RowKey source{Sort::owned, from.index};
        const RowKey target{Sort::owned, to.index};
        demand(now.alive(from) && now.find(source), Code::refused);
        const int left = now.rows[source].x - amount;
        demand(left >= 0, Code::requirement);
        demand(fits(left), Code::does_not_fit);
        now.rows[source].x = left;
        demand(now.alive(to), Code::gone);
        demand(now.rows.contains(target), Code::absent);
        demand(fits(now.rows[target].x += amount), Code::overflow);
        verdict.events.push_back({to, 0});
        verdict.result = left;
    }

    const State& snapshot_;
    const State& before_;
    const std::vector<Entity>& bound_;
    std::vector<RowKey> written_;

public:
    State now;
    Verdict verdict;
};

}  // namespace

Entity State::at(std::uint32_t index) const {
    return {index, generations.contains(index) ? generations.at(index) : 0};
}

bool State::alive(Entity entity) const {
    return entity.index < extent && !dead.contains(entity.index) && at(entity.index) == entity;
}

std::optional<Row> State::find(RowKey key) const {
    return rows.contains(key) ? std::optional{rows.at(key)} : std::nullopt;
}

const char* State::broken_invariant(Sort sort, std::uint32_t index) const {
    const auto plain = find({Sort::plain, index});
    const auto paired = find({Sort::paired, index});
    if (sort == Sort::plain && plain && plain->x < floor) {
        return "floor";
    }
    return sort <= Sort::paired && plain && paired && plain->x + paired->x > ceiling ? "ceiling"
                                                                                     : nullptr;
}

Verdict validate(const std::vector<Step>& steps, const std::vector<Entity>& bound,
                 const State& snapshot, State& staged) {
    Attempt attempt{snapshot, staged, bound};
    try {
        for (const Step& step : steps) {
            attempt.apply(step);
        }
        attempt.check();
    } catch (const Rejected& rejected) {
        return {rejected.code};
    }
    staged = attempt.now;
    return attempt.verdict;
}

}  // namespace reference
