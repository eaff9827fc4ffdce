// Who sits where: joining, leaving, rematches, tokens and bots.

#include "input/unicode.hpp"
#include "server/match/creation.hpp"
#include "server/routes/handlers.hpp"
#include "server/tokens.hpp"

namespace takt::frontend {
namespace {

using Holder = Seat::Holder;

std::size_t seat_named(const MatchRecord& record, const std::string& name) {
    const auto found = std::ranges::find(record.seats, name, &Seat::name);
    if (found == record.seats.end()) {
        throw HttpError{404, "there is no seat " + in_quotes(name) + ": " +
                                 nearest_of(name, names_of(record.seats))};
    }
    return static_cast<std::size_t>(found - record.seats.begin());
}

/// Returns the seat of this name. Throws `HttpError` unless the caller may act for it. The owner
/// may only where that gives them nothing new: for a seat that is no person's, or whose token they
/// were given when they created it.
std::size_t controlled_seat(const MatchRecord& record, const Caller& caller,
                            const std::string& name) {
    const MatchRole role = role_in(record, caller);
    if (caller.is_admin || role.is_owner || role.viewer != spectator) {
        const std::size_t seat = seat_named(record, name);
        const Seat& wanted = record.seats[seat];
        const bool is_in_owners_gift = wanted.holder == Holder::nobody ||
                                       wanted.holder == Holder::bot ||
                                       (!record.is_open && wanted.subject.empty());
        if (role.viewer == seat || caller.is_admin || (role.is_owner && is_in_owners_gift)) {
            return seat;
        }
    }
    caller.refuse("this needs the seat's own token, or the admin token");
}

Commit revision_of(MatchRecord record) {
    ++record.revision;
    return {.match = std::make_shared<const MatchRecord>(std::move(record)), .revises = true};
}

Commit with_seat(RoomContents& contents, std::size_t place, Seat seat) {
    std::vector<Seat> seats = contents.record().seats;
    seats[place] = std::move(seat);
    return contents.match->reseat(std::move(seats));
}

Reply seat_reply(const MatchRecord& record, std::size_t seat, const std::string& token) {
    return ok_reply(JsonObject{}
                        .add("id", record.id)
                        .add("seat", record.seats[seat].name)
                        .add("token", token.empty() ? std::nullopt : std::optional{token}));
}

/// Someone who takes a seat. They have a subject or a token, and not both.
struct Newcomer {
    std::string player;
    std::string subject;
    std::string token;

    [[nodiscard]] std::size_t seat_in(const MatchRecord& record) const {
        const Caller as_caller{.subject = subject, .token_hash = token_hash()};
        return find_role(record, as_caller).value_or(MatchRole{}).viewer;
    }

    Room::Step take(RoomContents& contents, std::size_t place) const {
        const MatchRecord& record = contents.record();
        return {seat_reply(record, place, token), with_seat(contents, place,
                                                            {record.seats[place].name,
                                                             Holder::person,
                                                             token_hash(),
                                                             {},
                                                             player,
                                                             subject,
                                                             token_hash()})};
    }

    [[nodiscard]] std::string token_hash() const {
        return token.empty() ? "" : hash_of_token(token);
    }
};

std::string player_name_in(const UntypedValue& body, bool is_needed) {
    constexpr std::size_t longest = 200;
    std::string name = composed(single_spaced(string_at(body, "name").value_or("")));
    if ((is_needed && name.empty()) || name.size() > longest || escape_controls(name) != name) {
        throw HttpError{
            400,
            R"("name" must be the player's name, in 1 to 200 bytes with no control characters)"};
    }
    return name;
}

Room::Step join_as(RoomContents& contents, const Newcomer& newcomer,
                   const std::optional<std::string>& wish) {
    const MatchRecord& record = contents.record();
    if (const std::size_t own = newcomer.seat_in(record); own != spectator) {
        Seat named = record.seats[own];
        if (newcomer.player.empty() || !std::exchange(named.player, newcomer.player).empty() ||
            record.ended) {
            return {seat_reply(record, own, newcomer.token)};
        }
        return {seat_reply(record, own, newcomer.token), with_seat(contents, own, named)};
    }
    if (!newcomer.token.empty() &&
        std::ranges::count(record.seats, newcomer.token_hash(), &Seat::key_hash) != 0) {
        throw HttpError{409,
                        "this key has taken a seat already, whose token has been replaced since"};
    }
    const auto first_free = static_cast<std::size_t>(
        std::ranges::find(record.seats, Holder::nobody, &Seat::holder) - record.seats.begin());
    if (first_free == record.seats.size() || record.started) {
        throw HttpError{409, record.started || record.rematch_of.empty()
                                 ? "the match is full"
                                 : "the match is full: it is a rematch, which its players accept "
                                   "in the match before it"};
    }
    const std::size_t place = wish ? seat_named(record, *wish) : first_free;
    if (record.seats[place].holder != Holder::nobody) {
        throw HttpError{409, "the seat " + in_quotes(record.seats[place].name) + " is taken"};
    }
    return newcomer.take(contents, place);
}

Room::Step claim_invitation(RoomContents& contents, const Newcomer& newcomer,
                            const std::string& seat) {
    const MatchRecord& record = contents.record();
    const std::size_t place = seat_named(record, seat);
    if (record.seats[place].holder == Holder::invited) {
        return newcomer.take(contents, place);
    }
    if (newcomer.seat_in(record) != place) {
        throw HttpError{409,
                        "this seat of the rematch has been taken, by a bot or with another token"};
    }
    return {seat_reply(record, place, newcomer.token)};
}

/// Passes a request on to the rematch of `record`.
void in_rematch(Lobby& lobby, const MatchRecord& record, const ReplyCallback& answer,
                std::function<Room::Step(RoomContents&)> run) {
    const Reply gone = Reply::error(409, "the rematch has been declined or deleted");
    lobby.room(record.rematch)
        ->post({std::move(run), JobNeeds::match, [answer, gone](const Reply& reply) {
                    answer(reply.status == 404 ? gone : reply);
                }});
}

void replace_token(const RouteCall& call, const std::string& token) {
    static_cast<void>(call.body({}));
    call.in_room(JobNeeds::log,
                 [token, name = call.target.seat()](RoomContents& contents, const Caller& caller) {
                     MatchRecord record = contents.record();
                     const std::size_t seat = controlled_seat(record, caller, name);
                     if (record.seats[seat].holder != Holder::person) {
                         throw HttpError{409, "the seat " + in_quotes(name) +
                                                  " is no person's, so it has no token"};
                     }
                     record.seats[seat].token_hash = token.empty() ? "" : hash_of_token(token);
                     return Room::Step{seat_reply(record, seat, token), revision_of(record)};
                 });
}

void replace_bot(const RouteCall& call, const std::string& bot) {
    call.in_room(JobNeeds::match, [bot, name = call.target.seat()](RoomContents& contents,
                                                                   const Caller& caller) {
        const MatchRecord& record = contents.record();
        const std::size_t place = controlled_seat(record, caller, name);
        Seat seat = record.seats[place];
        if (record.ended || (bot.empty() && seat.holder != Holder::person)) {
            throw HttpError{
                409, record.ended ? "the match is over" : "the seat has no person to go back to"};
        }
        seat = seat.is_taken() ? seat : Seat{seat.name, Holder::bot};
        if (std::exchange(seat.bot, bot) == bot) {
            return Room::Step{ok_reply()};
        }
        return Room::Step{ok_reply(), with_seat(contents, place, std::move(seat))};
    });
}

}  // namespace

// With a "key", the token is derived from it, so a request that is sent again finds its own seat.
void join_match(const RouteCall& call) {
    call.require_own_site("join a match");
    const std::shared_ptr<const Caller> sender = call.caller();
    sender->require(call.services.options.may_join, "joining a match");
    const UntypedValue body = call.body({"name", "seat", "key"});
    const std::optional<std::string> key = string_at(body, "key");
    if (key && (key->size() < 16 || key->size() > 128)) {
        throw HttpError{400, R"("key" must be a random text of 16 to 128 bytes)"};
    }
    const Newcomer newcomer{player_name_in(body, sender->subject.empty()), sender->subject,
                            !sender->subject.empty() ? ""
                            : key                    ? token_derived_from(*key, call.target.match())
                                                     : new_token()};
    call.in_room(JobNeeds::match, [newcomer, wish = string_at(body, "seat")](RoomContents& contents,
                                                                             const Caller& caller) {
        role_in(contents.record(), caller);
        return join_as(contents, newcomer, wish);
    });
}

// The owner and the admin can name another's seat.
void leave_match(const RouteCall& call) {
    call.in_room(JobNeeds::match, [name = string_at(call.body({"seat"}), "seat")](
                                      RoomContents& contents, const Caller& caller) {
        const MatchRecord& record = contents.record();
        const MatchRole role = role_in(record, caller);
        const std::size_t place = name && (role.is_owner || caller.is_admin)
                                      ? seat_named(record, *name)
                                      : seat_of(record, caller, "leaving");
        if (name && record.seats[place].name != *name) {
            caller.refuse("freeing another's seat needs the owner's token or the admin token");
        }
        if (record.started) {
            throw HttpError{409, "the match has started: resign, or hand the seat to a bot"};
        }
        const Seat& seat = record.seats[place];
        return Room::Step{
            ok_reply(),
            with_seat(contents, place,
                      {seat.name, record.rematch_of.empty() ? Holder::nobody : Holder::invited})};
    });
}

// The first player to ask creates the rematch, in one commit with the news of it.
void accept_rematch(const RouteCall& call) {
    static_cast<void>(call.body({}));
    call.in_room(JobNeeds::match, [&lobby = call.lobby, answer = call.answer](
                                      RoomContents& contents, const Caller& caller) {
        MatchRecord record = contents.record();
        const Seat seat = record.seats[seat_of(record, caller, "a rematch")];
        if (!record.ended) {
            throw HttpError{409, "the match is not over"};
        }
        if (record.rematch.empty()) {
            lobby.count_creation();
            const std::shared_ptr<const Commit> opening =
                set_up_rematch(lobby.services(), *contents.match).opening;
            record.rematch = opening->match->id;
            Commit commit = revision_of(std::move(record));
            commit.rematch = opening;
            return Room::Step{
                .commit = std::move(commit), .repeats = true, .counter = &lobby.services().created};
        }
        const Newcomer newcomer{
            seat.player, seat.subject,
            seat.subject.empty() ? token_derived_from(caller.token, record.rematch) : ""};
        in_rematch(lobby, record, answer, [newcomer, seat](RoomContents& next) {
            return claim_invitation(next, newcomer, seat.name);
        });
        return Room::Step{};
    });
}

// Those who have accepted learn of it because their streams are closed.
void decline_rematch(const RouteCall& call) {
    call.in_room(JobNeeds::log, [&lobby = call.lobby, answer = call.answer](RoomContents& contents,
                                                                            const Caller& caller) {
        seat_of(contents.record(), caller, "declining a rematch");
        if (contents.record().rematch.empty()) {
            throw HttpError{409, "nobody has asked for a rematch"};
        }
        in_rematch(lobby, contents.record(), answer, [](RoomContents& next) {
            if (next.record().started) {
                throw HttpError{409, "the rematch has started"};
            }
            return Room::Step{ok_reply(), Commit{Commit::Kind::removes, next.stored().record()}};
        });
        return Room::Step{};
    });
}

void reissue_token(const RouteCall& call) {
    replace_token(call, new_token());
}

void revoke_token(const RouteCall& call) {
    replace_token(call, {});
}

void seat_bot(const RouteCall& call) {
    const std::string bot = string_at(call.body({"bot"}), "bot").value_or("search");
    reading_request([&] { check_bot(bot); });
    replace_bot(call, bot);
}

void unseat_bot(const RouteCall& call) {
    replace_bot(call, {});
}

}  // namespace takt::frontend
