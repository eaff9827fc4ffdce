// Runs a session's confirmed and predicted ticks.

#include "lockstep/session.hpp"

#include "simulation/simulation_state.hpp"

#include <algorithm>

namespace takt {

using detail::InputFrame;
using detail::Membership;

Lockstep::Session::Session(Simulation sim, LockstepOptions options,
                           std::optional<std::string_view> invitation)
    : confirmed_{std::move(sim)},
      options_{std::move(options)},
      codec_{*detail::state_of(confirmed_).plan, options_.session} {
    if (!options_.clock) {
        options_.clock = [] {
            return Duration{std::chrono::steady_clock::now().time_since_epoch()};
        };
    }
    started_at_ = options_.clock();
    if (options_.players > detail::max_players || options_.input_delay > 10'000 ||
        options_.prediction > 10'000) {
        throw Error{"a session has at most 1,024 players, and 10,000 ticks of delay or prediction"};
    }
    detail::Invitation start;
    if (invitation) {
        start = codec_.decode_invitation(*invitation);
        confirmed_.load(Archive::from_bytes(std::move(start.save), "the invitation"));
        births_ = std::move(start.births);
    }
    names_after_ = start_ = confirmed_tick();
    detail::state_of(confirmed_).records_births = true;
    for (std::uint32_t player = 0; !invitation && player != options_.players; ++player) {
        start.seats[player] = {start_, start_ + 1};
    }
    const auto own = start.seats.find(options_.player);
    if (own == start.seats.end() || own->second.since != start_) {
        throw Error{"player " + std::to_string(options_.player) +
                    (invitation ? " is not the one that this invitation is for"
                                : " is not among the first " + std::to_string(options_.players) +
                                      ": join with an invitation")};
    }
    for (const auto& [number, seat] : start.seats) {
        players_[number].seat = seat;
        players_[number].next_hash = start_;
        origin_ = std::min(origin_, seat.since);
    }
    std::ranges::for_each(start.dropped, [&](std::uint32_t number) { stop_listening_to(number); });
    sealed_ = own->second.first_frame - 1;
    start_queue_ = detail::state_of(confirmed_).queue;
    past_.emplace(start_, ConfirmedTick{confirmed_.world(), confirmed_.hash(), {}});
    compare_hashes();
}

InputFrame& Lockstep::Session::open_frame() {
    if (has_left_) {
        throw Error{"this player has left the session"};
    }
    return open_;
}

void Lockstep::Session::submit(Entity actor, ValueView action) {
    detail::state_of(confirmed_).require_translated(detail::info_of(action));
    codec_.add_action(open_frame(), options_.player, {actor, action},
                      predicted_births_in({actor, action}));
}

void Lockstep::Session::admit(std::uint32_t player, std::uint32_t grace) {
    const auto known = players_.find(player);
    const std::string refusal = "cannot admit player " + std::to_string(player) + ": ";
    if (player >= detail::max_players) {
        throw Error{refusal + "its number must be below 1,024"};
    }
    if (known != players_.end() && (known->second.seat || known->second.is_dropped)) {
        throw Error{refusal + "that number has been used in this session, so give it a new one"};
    }
    if (grace > detail::max_lead / 2) {
        throw Error{refusal + "it can have at most 50,000 ticks of grace"};
    }
    open_frame().admissions.push_back({player, grace});
}

std::optional<std::string> Lockstep::Session::invitation(std::uint32_t player) const {
    const auto known = players_.find(player);
    if (known == players_.end() || known->second.invitation.empty()) {
        return std::nullopt;
    }
    return known->second.invitation;
}

bool Lockstep::Session::plays(const Player& player, std::uint64_t tick) {
    return player.seat && tick >= player.seat->first_frame && tick <= player.seat->last;
}

bool Lockstep::Session::can_confirm() {
    settle_drops();
    const std::uint64_t next = confirmed_tick() + 1;
    return !desync_ && !is_dropped_ && std::ranges::all_of(players_, [&](const auto& entry) {
        return !plays(entry.second, next) || entry.second.frames.contains(next);
    });
}

void Lockstep::Session::note_time(Duration now) {
    now_ = now;
    has_news_ = true;
}

/// Returns all players' encoded actions in player order, predicting any that have not arrived.
std::string Lockstep::Session::actions_for(std::uint64_t tick) const {
    std::string actions;
    for (const auto& [number, player] : players_) {
        if (!plays(player, tick)) {
            continue;
        }
        const auto later = player.frames.upper_bound(tick);
        const bool any = later != player.frames.begin();
        const bool repeats = options_.predicts_repeats && !player.is_dropped;
        if (any && (std::prev(later)->first == tick || repeats)) {
            actions += std::prev(later)->second.actions;
        } else if (repeats) {
            actions += player.last_actions;
        }
    }
    return actions;
}

/// Runs the next tick, records its births, and divides its actions between `ran` and `refused`.
const TickReport& Lockstep::Session::run(Simulation& sim, const std::string& actions,
                                         detail::InputQueue& ran,
                                         std::vector<detail::RefusedAction>& refused) {
    const std::uint64_t tick = sim.world().tick() + 1;
    ran = tick == start_ + 1 ? start_queue_ : detail::InputQueue{};
    const std::size_t first_sent = ran.size();
    std::vector<std::uint64_t> identities;
    for (detail::SentAction& sent : codec_.read_actions(actions)) {
        remap(sent, tick);
        if (!options_.allows ||
            options_.allows(sent.player, sent.actor, sent.action, sim.world())) {
            ran.add(sent.actor, sent.action);
            identities.push_back(sent.identity);
        } else {
            refused.push_back(
                {ran.size() + refused.size(), sent.player, sent.actor, sent.action.type().name()});
        }
    }
    detail::SimulationState& state = detail::state_of(sim);
    state.queue = ran;  // Under the `stop` policy, a tick that threw has kept its queue.
    const TickReport& report = sim.tick();
    if (!state.births.empty()) {
        births_[tick] = detail::BirthIndex::of_tick(
            std::exchange(state.births, {}), report, [&](std::size_t position) {
                return position < first_sent ? position : identities[position - first_sent];
            });
    }
    effects_.note_run(report, &sim == &confirmed_);
    return report;
}

bool Lockstep::Session::advance() {
    settle();
    const bool has_run = !desync_ && !is_dropped_ && run_next();
    for (auto& [number, player] : players_) {
        player.timing.note_tick(world().tick());
    }
    effects_.tell({});
    return has_run;
}

bool Lockstep::Session::run_next() {
    const std::uint64_t next = world().tick() + 1;
    // Empty frames fill the initial input delay, so that no action runs sooner than the delay.
    while (!has_left_ && sealed_ < next + options_.input_delay) {
        InputFrame& frame = players_[options_.player].frames[++sealed_];
        const std::uint64_t reach = sealed_ - names_after_;
        if (sealed_ == next + options_.input_delay) {
            frame = std::exchange(open_, {});
            names_after_ = confirmed_tick();
            has_left_ = frame.leaves;
        }
        frame.reach = reach;
    }
    if (has_left_ && next > sealed_) {
        return false;
    }
    if (predicted_actions_.empty() && can_confirm()) {
        confirm();
        forget_births();
    } else if (predicted_actions_.size() < options_.prediction) {
        predict();
    } else {
        return false;
    }
    return true;
}

void Lockstep::Session::settle() {
    note_time(clock());
    spectators_.next_frame(now_);
    BirthsByTick predicted_births = take_predicted_births();
    try {
        catch_up(predicted_births);
    } catch (...) {
        follow_rollback(predicted_births);
        throw;
    }
    follow_rollback(predicted_births);
    forget_births();
}

/// Confirms the ticks whose inputs have arrived, then predicts up to the tick reached before. If
/// the earlier prediction was right, it is kept and `predicted_births` goes back into `births_`.
void Lockstep::Session::catch_up(BirthsByTick& predicted_births) {
    const std::uint64_t reached = world().tick();
    std::deque<std::string> assumed = std::exchange(predicted_actions_, {});
    std::optional<Simulation> ahead = std::exchange(predicted_, {});
    std::uint32_t depth = 0;
    const auto compare = [&](const std::string& actions, std::uint64_t tick) {
        if (depth == 0 && actions != actions_for(tick)) {
            depth = static_cast<std::uint32_t>(reached + 1 - tick);
            rollbacks_ = {rollbacks_.count + 1, depth, std::max(rollbacks_.deepest, depth)};
        }
    };
    for (; !assumed.empty() && can_confirm(); assumed.pop_front()) {
        compare(assumed.front(), confirmed_tick() + 1);
        confirm();
    }
    for (std::size_t i = 0; i != assumed.size(); ++i) {
        compare(assumed[i], confirmed_tick() + 1 + i);
    }
    if (depth == 0 && !assumed.empty()) {
        predicted_actions_ = std::move(assumed);
        predicted_ = std::move(ahead);
        births_.merge(predicted_births);
        predicted_births.clear();
    }
    while (world().tick() != reached) {
        predict();
    }
}

void Lockstep::Session::predict() {
    std::string actions = actions_for(world().tick() + 1);
    if (!predicted_) {
        const detail::SimulationState& state = detail::state_of(confirmed_);
        predicted_ = detail::SimulationState::make_quiet(state.plan, state.world, state.options);
        detail::state_of(*predicted_).records_births = true;
    }
    detail::InputQueue ran;
    std::vector<detail::RefusedAction> refused;
    run(*predicted_, actions, ran, refused);
    predicted_actions_.push_back(std::move(actions));
}

void Lockstep::Session::confirm() {
    const std::uint64_t tick = confirmed_tick() + 1;
    detail::InputQueue actions;
    std::vector<detail::RefusedAction> refused;
    const TickReport& report = run(confirmed_, actions_for(tick), actions, refused);
    for (const detail::RefusedAction& action : refused) {
        ++players_.at(action.player).refused;
    }
    if (!spectators_.empty()) {
        InputFrame all;
        for (const detail::Input& input : actions) {
            codec_.add_action(all, options_.player, input, {});
        }
        spectators_.add_tick(tick, {std::move(all.actions), confirmed_.hash()});
    }
    past_.emplace(tick, ConfirmedTick{confirmed_.world(), confirmed_.hash(), std::move(actions)});
    change_players(tick);
    compare_hashes();
    if (options_.on_confirmed) {
        refused.empty()
            ? options_.on_confirmed(report, confirmed_.world())
            : options_.on_confirmed(detail::with_refusals(report, refused), confirmed_.world());
    }
}

void Lockstep::Session::change_players(std::uint64_t tick) {
    std::vector<std::uint32_t> invited;
    for (auto& [number, player] : players_) {
        if (!plays(player, tick)) {
            continue;
        }
        const InputFrame& frame = player.frames.at(tick);
        player.last_actions = frame.actions;
        player.names_after = tick - std::min(frame.reach, tick);
        player.seat->last = frame.leaves ? tick : player.seat->last;
        for (const detail::Admission& admission : frame.admissions) {
            Player& joiner = players_[admission.player];
            if (!joiner.seat) {
                joiner.seat = Membership{tick, tick + 1 + admission.grace};
                joiner.next_hash = tick;
                joiner.seated_at = now_;
                invited.insert(invited.end(),
                               number == options_.player && !joiner.is_dropped ? 1 : 0,
                               admission.player);
            }
        }
    }
    if (invited.empty()) {
        return;
    }
    detail::Invitation invitation{{}, confirmed_.save(), births_, dropped_};
    for (const auto& [number, player] : players_) {
        if (player.seat) {
            invitation.seats.emplace(number, *player.seat);
        }
    }
    for (const std::uint32_t number : invited) {
        players_[number].invitation = codec_.encode(invitation);
    }
}

}  // namespace takt
