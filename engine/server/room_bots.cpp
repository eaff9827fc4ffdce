// A bot thinks on threads of its own, over a copy of the match, so the match goes on meanwhile. Its
// move is played if it is still legal.

#include "server/room.hpp"
#include "server/tokens.hpp"
#include "transaction/exception_text.hpp"

namespace takt::detail {

void Room::advance() {
    if (will_advance_.exchange(true)) {
        return;
    }
    post({.run = [this] { return will_advance_ = false; }, .needs_match = false});
    post({[this] {
        let_bots_think();
        // An alarm may ring early, as a deadline can have been put back.
        if (const std::optional<std::int64_t> deadline = match_->deadline()) {
            services_.alarms.set(record_->id, *deadline);
        }
        return false;
    }});
}

void Room::let_bots_think() {
    const Match& match = match_->match();
    std::vector<std::pair<std::size_t, Entity>> seats;
    for (const std::size_t seat : match_->bots_to_act(match)) {
        seats.emplace_back(seat, entity_at_seat(*record_, match.world(), seat));
    }
    if (!seats.empty() && !match_->standing().over && !std::exchange(thinking_, true)) {
        services_.bots.post([self = shared_from_this(),
                             copy = std::make_shared<Match>(match.fork()),
                             seats] { self->think(*copy, seats); });
    }
}

void Room::think(const Match& match, const std::vector<std::pair<std::size_t, Entity>>& seats) {
    Value action;
    std::size_t mover = 0;
    Rng rng{random_seed()};
    try {
        for (std::size_t i = 0; i != seats.size() && !action; ++i) {
            mover = seats[i].first;
            const Bot bot =
                record_->seats[mover].bot == "random"
                    ? random_bot()
                    : search_bot({.playouts = 5000, .time_limit = std::chrono::seconds{1}});
            action = choose(bot, match, seats[i].second, rng);
        }
        if (!action) {
            warner()(
                "a bot has no legal action: list some with Game::candidates, or takt.candidates");
        }
    } catch (...) {
        warner()("a bot has failed: " + exception_text());
    }
    const auto stop_thinking = [this] { return thinking_ = false; };
    post({.run = stop_thinking, .needs_match = false});
    post({[this, action, mover, seen = match.world().hash(), rules = match.sim().model()] {
        const Match& now = match_->match();
        const bool has_changed = now.world().hash() != seen || now.sim().model() != rules;
        const bool may_move = action && now.sim().model() == rules &&
                              std::ranges::count(match_->bots_to_act(now), mover) != 0;
        Commit commit = may_move ? match_->act(mover, {}, action, warner()) : Commit{};
        if (!commit.standing) {
            has_changed ? let_bots_think() : void();
            return false;
        }
        ++services_.accepted;
        store(std::move(commit), [] {});
        return true;
    }});
}

}  // namespace takt::detail
