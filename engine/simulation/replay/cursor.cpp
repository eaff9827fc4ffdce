#include "simulation/replay/cursor.hpp"

#include "simulation/replay/verify.hpp"

#include <bit>

namespace takt::detail {
namespace {

const Archive& checked(const Archive& replay, const Schedule& rules) {
    require_replay(replay);
    require_same_model(replay, *plan_of(rules));
    return replay;
}

/// Stops get twice as far apart at twice the distance from the target. So walking back through n
/// ticks runs each about log n times, and the first steps back run none.
bool is_worth_a_stop(std::uint64_t tick, std::uint64_t target) {
    return tick % std::max<std::uint64_t>(std::bit_floor(target - tick) / 2, 1) == 0;
}

/// In the worst case no two stops share a page, so a large world gets fewer.
std::size_t most_stops(const World& world) {
    std::size_t rows = 1;
    for (const Shared<Store>& store : storage_of(world)->stores()) {
        rows += store->size();
    }
    return std::clamp<std::size_t>(8'000'000 / rows, 8, 64);
}

}  // namespace

Cursor::Cursor(const Archive& replay, const Schedule& rules, const Options& options)
    : shared_{new Common{checked(replay, rules), {plan_of(rules), *storage_of(World{})}}},
      sim_{SimulationState::make_quiet(plan_of(rules), World{}, options)} {
    state_of(sim_).options.timed = options.timed;
    go_to_start(replay.first_tick());
}

Cursor::Cursor(const Cursor& other)
    : shared_{other.shared_},
      reader_{other.reader_},
      sim_{other.sim_.fork()},
      position_{other.position_},
      stops_{other.stops_} {}

bool Cursor::advance(const Observer& observe) {
    for (Section section = Section::world; section != Section::tick;) {
        if (has_diverged() || reader_->is_at_end()) {
            return false;
        }
        section = reader_->next();
        position_ = Position::between_ticks;
        if (section == Section::world || section == Section::end) {
            continue;
        }
        observe ? observe(section, false) : void();
        reader_->play(sim_);
        observe ? observe(section, true) : void();
    }
    position_ = sim_.hash() == reader_->hash() ? Position::after_tick : Position::diverged;
    return true;
}

std::uint64_t Cursor::start_for(std::uint64_t tick) const {
    const std::uint64_t keyframe = index_of(replay()).keyframe_for(tick).tick;
    const auto later = stops_.upper_bound(tick);
    return later == stops_.begin() ? keyframe : std::max(keyframe, std::prev(later)->first);
}

bool Cursor::seek(std::uint64_t tick) {
    const std::uint64_t start = start_for(tick);
    if (position_ != Position::after_tick || reader_->tick() > tick || reader_->tick() < start) {
        go_to_start(start);
    }
    for (;; advance()) {
        if (has_diverged()) {
            return false;
        }
        if (is_worth_a_stop(reader_->tick(), tick)) {
            keep_stop();
            thin_stops(tick);
        }
        if (reader_->tick() == tick) {
            return true;
        }
    }
}

void Cursor::go_to_start(std::uint64_t tick) {
    position_ = Position::between_ticks;
    const auto stop = stops_.find(tick);
    if (stop != stops_.end()) {
        reader_.emplace(stop->second->reader);
    } else {
        reader_.emplace(index_of(replay()), index_of(replay()).keyframe_for(tick),
                        &shared_->catalog);
    }
    const World world = stop != stops_.end() ? stop->second->world : reader_->world().world;
    reader_->release_bytes();
    state_of(sim_).take_plan(reader_->plan());
    state_of(sim_).jump_to(world, {});
    position_ = Position::after_tick;
    keep_stop();
    thin_stops(tick);
}

void Cursor::keep_stop() {
    if (!stops_.contains(reader_->tick())) {
        auto stop = std::make_shared<Stop>(Stop{*reader_, sim_.world()});
        stop->reader.release_bytes();
        stops_.emplace(reader_->tick(), std::move(stop));
    }
}

// Drops the stop whose loss leaves the smallest gap, relative to its distance from `around`.
void Cursor::thin_stops(std::uint64_t around) {
    while (stops_.size() > most_stops(sim_.world())) {
        auto least = stops_.begin();
        double least_worth = std::numeric_limits<double>::infinity();
        std::uint64_t previous = 0;
        for (auto stop = stops_.begin(); stop != stops_.end(); previous = stop++->first) {
            const std::uint64_t tick = stop->first;
            const double distance =
                std::abs(static_cast<double>(tick) - static_cast<double>(around));
            const double worth = static_cast<double>(tick - previous + 1) / (distance + 0.1);
            if (worth < least_worth) {
                least_worth = worth;
                least = stop;
            }
        }
        stops_.erase(least);
    }
}

std::shared_ptr<Trace> Cursor::trace() {
    SimulationState& state = state_of(sim_);
    state.trace = std::make_unique<Trace>(false);
    state.keeps_trace = true;
    return {state.trace.get(), [&state](Trace* /*owned by the state*/) { state.trace.reset(); }};
}

void Cursor::require_agreement() const {
    if (has_diverged()) {
        throw Diverged{replay().name() + ": tick " + std::to_string(reader_->tick()) +
                       " comes out differently with these rules: verify the replay to see why"};
    }
}

}  // namespace takt::detail
