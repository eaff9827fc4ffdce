// Bots choose their moves in a separate worker pool, on a copy of the match, so the match continues
// meanwhile. A bot's move is played if it is still legal, and its seat has not moved since.

#include "server/match/room.hpp"
#include "server/memory.hpp"
#include "server/tokens.hpp"

namespace takt::frontend {

struct Room::BotMove {
    std::size_t seat = 0;
    Entity player;
    std::string bot;
    std::uint32_t receipts = 0;  ///< How many the seat had when the bot began to think.
    std::shared_ptr<const RulesVersion> rules;
    std::uint64_t seen = 0;  ///< The hash of the world in which it chose.
    Value action{};
};

namespace {

/// Returns an empty value if no action is legal. A game's own "Resign" is played only if it is
/// forced.
Value choice_of(const std::string& kind, const Match& match, Entity player, Rng& rng) {
    std::vector<Value> legal = match.legal_actions(player);
    const auto is_resignation = [](const Value& action) {
        return action.type().name() == resign_action;
    };
    if (!std::ranges::all_of(legal, is_resignation)) {
        std::erase_if(legal, is_resignation);
    }
    const Bot bot = kind == "random"
                        ? random_bot()
                        : search_bot({.playouts = 5000, .time_limit = std::chrono::seconds{1}});
    return legal.empty() ? Value{} : legal.at(bot(match.view(player), player, legal, rng));
}

}  // namespace

void Room::advance() {
    if (will_advance_.exchange(true)) {
        return;
    }
    const auto begin = [this](Contents&) { return will_advance_ = false, Step{}; };
    retry_until_allocated([&] { post({begin, Job::Needs::nothing}); });
    retry_until_allocated([&] { post({[this](Contents&) { return wake_bots(); }}); });
}

Room::Step Room::wake_bots() {
    HostedMatch& hosted = *contents_.match;
    const Match& match = hosted.match();
    const std::optional<std::int64_t> takeover = hosted.takeover_time(match);
    if (takeover && *takeover <= services_.store.clock.now()) {
        std::vector<Seat> seats = hosted.record().seats;
        for (const std::size_t seat : hosted.seats_to_act(match, false)) {
            seats[seat].bot = hosted.record().takeover_bot;
        }
        return {.commit = hosted.reseat(std::move(seats))};
    }
    // The alarm may have fired early, because what it was set for may have been postponed.
    for (const std::optional<std::int64_t> due : {hosted.deadline(), takeover}) {
        due ? services_.wake_at(id_, *due) : void();
    }
    std::vector<BotMove> seats;
    for (const std::size_t seat : hosted.seats_to_act(match, true)) {
        seats.push_back({seat, entity_at_seat(hosted.record(), match.world(), seat),
                         hosted.record().seats[seat].bot,
                         contents_.stored().counts_of(seat).receipts, hosted.rules()});
    }
    if (!seats.empty() && !thinking_) {
        services_.bots.post([self = shared_from_this(),
                             copy = std::make_shared<Match>(match.fork()),
                             seats] { self->think(*copy, seats); });
        thinking_ = true;
    }
    return {};
}

void Room::think(const Match& match, const std::vector<BotMove>& seats) {
    BotMove move = retry_until_allocated([&] { return seats.front(); });
    try {
        Rng rng{random_seed()};
        for (std::size_t i = 0; i != seats.size() && !move.action; ++i) {
            move = seats[i];
            move.seen = match.world().hash();
            move.action = choice_of(move.bot, match, move.player, rng);
        }
        if (!move.action) {
            services_.warn("match " + id_ +
                           ": a bot has no legal action: list some among the game's candidates");
        }
    } catch (const std::bad_alloc&) {
        services_.try_later(id_);
    } catch (...) {
        retry_until_allocated(
            [&] { services_.warn("match " + id_ + ": a bot has failed: " + failure_text()); });
    }
    const auto stop_thinking = [this](Contents&) { return thinking_ = false, Step{}; };
    retry_until_allocated([&] { post({stop_thinking, Job::Needs::nothing}); });
    retry_until_allocated([&] {
        post(
            {.run = [this, move](Contents&) { return play_for_bot(move); }, .is_optimistic = true});
    });
}

Room::Step Room::play_for_bot(const BotMove& move) {
    HostedMatch& hosted = *contents_.match;
    const Match& now = hosted.match();
    const bool is_same_turn = hosted.rules() == move.rules &&
                              contents_.stored().counts_of(move.seat).receipts == move.receipts &&
                              std::ranges::count(hosted.seats_to_act(now, true), move.seat) != 0;
    const bool has_changed = !is_same_turn || now.world().hash() != move.seen;
    if (move.action && is_same_turn) {
        if (Commit commit = hosted.act(move.seat, {}, move.action).commit; commit.status) {
            return {.commit = std::move(commit), .counter = &services_.accepted};
        }
    }
    has_changed ? advance() : void();
    return {};
}

}  // namespace takt::frontend
