// Bots choose their moves in a separate worker pool, on a copy of the match, so the match continues
// meanwhile. A bot's move is played if it is still legal.

#include "server/memory.hpp"
#include "server/room.hpp"
#include "server/tokens.hpp"

namespace takt::frontend {

void Room::advance() {
    if (will_advance_.exchange(true)) {
        return;
    }
    const auto begin = [this] { return will_advance_ = false; };
    const auto run = [this] {
        let_bots_think();
        // The alarm may have fired early, because the deadline may have been postponed.
        if (const std::optional<std::int64_t> deadline = match_->deadline()) {
            services_.alarms.set(record_->id, *deadline);
        }
        return false;
    };
    retry_until_allocated([&] { post({.run = begin, .needs_match = false}); });
    retry_until_allocated([&] { post({run}); });
}

void Room::let_bots_think() {
    const Match& match = match_->match();
    std::vector<std::pair<std::size_t, Entity>> seats;
    for (const std::size_t seat : match_->bots_to_act(match)) {
        seats.emplace_back(seat, entity_at_seat(*record_, match.world(), seat));
    }
    if (!seats.empty() && !match_->status().over && !thinking_) {
        services_.bots.post([self = shared_from_this(),
                             copy = std::make_shared<Match>(match.fork()),
                             seats] { self->think(*copy, seats); });
        thinking_ = true;
    }
}

void Room::think(const Match& match, const std::vector<std::pair<std::size_t, Entity>>& seats) {
    Value action;
    std::size_t mover = 0;
    std::uint64_t seen = 0;
    try {
        Rng rng{random_seed()};
        seen = match.world().hash();
        for (std::size_t i = 0; i != seats.size() && !action; ++i) {
            mover = seats[i].first;
            const Bot bot =
                record_->seats[mover].bot == "random"
                    ? random_bot()
                    : search_bot({.playouts = 5000, .time_limit = std::chrono::seconds{1}});
            action = choose(bot, match, seats[i].second, rng);
        }
        if (!action) {
            warner()("a bot has no legal action: list some among the game's candidates");
        }
    } catch (const std::bad_alloc&) {
        services_.try_later(record_->id);
    } catch (...) {
        retry_until_allocated([&] { warner()("a bot has failed: " + failure_text()); });
    }
    const auto stop_thinking = [this] { return thinking_ = false; };
    retry_until_allocated([&] { post({.run = stop_thinking, .needs_match = false}); });
    retry_until_allocated([&] {
        post({[this, mover, action, seen, rules = match.sim().model()] {
            return play_for_bot(mover, action, seen, rules);
        }});
    });
}

/// `seen` is the hash of the world in which the bot chose `action`.
bool Room::play_for_bot(std::size_t seat, const Value& action, std::uint64_t seen,
                        const std::shared_ptr<const Model>& rules) {
    const Match& now = match_->match();
    const bool has_changed = now.world().hash() != seen || now.sim().model() != rules;
    const bool may_move = action && now.sim().model() == rules &&
                          std::ranges::count(match_->bots_to_act(now), seat) != 0;
    Commit commit = may_move ? match_->act(seat, {}, action, warner()) : Commit{};
    if (!commit.status) {
        has_changed ? let_bots_think() : void();
        return false;
    }
    ++services_.accepted;
    store(std::move(commit), [] {});
    return true;
}

}  // namespace takt::frontend
