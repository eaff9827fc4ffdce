// Creating, seeing, playing and deleting a match.

#include "server/routes/handlers.hpp"

namespace takt::frontend {
namespace {

Room::Step play_for_seat(Services& services, RoomContents& contents, std::size_t seat,
                         const ActionRequest& request, NumberFormat numbers) {
    constexpr std::uint32_t most_ids_for_a_seat = 100'000;
    const MatchRecord& record = contents.record();
    if (const std::int64_t entry = contents.stored().action_entry(seat, request.id())) {
        return {
            .reply = Reply{200, with_numbers(numbers,
                                             services.store.entry(record.number, entry).receipt)},
            .counter = &services.repeated};
    }
    if (!record.started) {
        throw HttpError{409, "the match has not started, because a seat is still free"};
    }
    if (contents.stored().counts_of(seat).action_ids == most_ids_for_a_seat) {
        throw HttpError{429, "this seat has reached the limit of 100,000 actions in a match"};
    }
    if (!record.seats[seat].bot.empty() && !record.ended) {
        std::vector<Seat> seats = record.seats;
        seats[seat].bot.clear();
        return {.commit = contents.match->reseat(std::move(seats)), .repeats = true};
    }
    HostedMatch::Acted acted = contents.match->act(seat, request);
    Room::Step step{.reply = Reply{200, with_numbers(numbers, acted.commit.entries.back().receipt)},
                    .counter = acted.is_accepted ? &services.accepted : &services.rejected};
    if (acted.commit.status || !request.id().empty()) {
        step.commit = std::move(acted.commit);
    }
    return step;
}

/// A malformed action is reported only after a missing match or a bad token.
template <class Read>
void post_action(const RouteCall& call, const Read& read) {
    std::optional<ActionRequest> request;
    try {
        request = read();
    } catch (const HttpError& malformed) {
        return call.in_room(JobNeeds::log,
                            [malformed](RoomContents& contents, const Caller& caller) {
                                role_in(contents.record(), caller);
                                return Room::Step{Reply::error(malformed)};
                            });
    }
    Room::Job job = action_job(call.services, call.caller(), std::move(*request),
                               call.target.numbers(), call.answer);
    call.lobby.room(call.target.match())->post(std::move(job));
}

/// A game that declares this later also keeps the replays of its earlier matches.
bool keeps_replay_secret(const Services& services, const MatchRecord& record) {
    const std::shared_ptr<const RulesVersion> served = services.served()->find(record.model);
    return record.has_secret_replay ||
           (served && borrow_match(*served, World{}).has_secret_replay());
}

}  // namespace

void create_match(const RouteCall& call) {
    call.require_own_site("create a match");
    call.lobby.create(*call.caller(), std::move(call.request.body), call.answer);
}

void show_match(const RouteCall& call) {
    call.in_room(JobNeeds::match, [&services = call.services, numbers = call.target.numbers(),
                                   display = call.target.flag("display")](RoomContents& contents,
                                                                          const Caller& caller) {
        const std::size_t viewer = viewer_of(contents.record(), caller);
        const auto make = [&] {
            return Views{*contents.match, services.store.clock}.whole({viewer, display}, false);
        };
        return Room::Step{
            Reply{200, contents.texts.find_or_make(
                           {TextCache::Key::Form::view, viewer, numbers, 0, display}, make)}};
    });
}

// Whoever follows the results learns that a match which was being played will have no other.
void delete_match(const RouteCall& call) {
    call.in_room(JobNeeds::log, [](RoomContents& contents, const Caller& caller) {
        const MatchRecord& record = contents.record();
        if (!role_in(record, caller).is_owner && !caller.is_admin) {
            caller.refuse("deleting a match needs its owner's token or the admin token");
        }
        return Room::Step{
            ok_reply(),
            Commit{.kind = Commit::Kind::removes,
                   .match = contents.stored().record(),
                   .result = record.state() == MatchState::playing
                                 ? result_document(record, nullptr,
                                                   caller.is_admin ? "deleted by the admin"
                                                                   : "deleted by the owner")
                                 : ""}};
    });
}

Room::Job action_job(Services& services, std::shared_ptr<const Caller> caller,
                     ActionRequest request, NumberFormat numbers, ReplyCallback answer) {
    auto run = [&services, sender = caller.get(), request = std::move(request),
                numbers](RoomContents& contents) {
        return play_for_seat(services, contents, seat_of(contents.record(), *sender, "an action"),
                             request, numbers);
    };
    return {std::move(run), JobNeeds::match, std::move(answer), std::move(caller), true};
}

void play_action(const RouteCall& call) {
    post_action(call, [&] { return ActionRequest{call.request.body}; });
}

void resign_match(const RouteCall& call) {
    post_action(call, [&] { return ActionRequest::resignation(call.request.body); });
}

// A replay needs no rules, so a finished match's replay is available even if its model is gone.
void send_replay(const RouteCall& call) {
    call.target.allow_only("part=N");
    call.in_room(JobNeeds::log, [&services = call.services, part = call.target.number("part")](
                                    RoomContents& contents, const Caller& caller) {
        const MatchLog& log = contents.stored();
        viewer_of(*log.record(), caller);
        if (!caller.is_admin && keeps_replay_secret(services, *log.record())) {
            throw HttpError{403,
                            "this game keeps its replays secret, so only the admin may have one"};
        }
        if (!log.status().over) {
            throw HttpError{409, "the match is not over, and its replay would show its secrets"};
        }
        if (part && (*part < 1 || *part > log.status().part)) {
            throw HttpError{404, "the replay has parts 1 to " + std::to_string(log.status().part)};
        }
        const TextCache::Key key{.form = TextCache::Key::Form::replay,
                                 .number = part.value_or(log.status().part)};
        const auto make = [&] {
            return services.store.replay(log.record()->number, key.number, log.last());
        };
        return Room::Step{
            Reply{200, contents.texts.find_or_make(key, make), "application/octet-stream"}};
    });
}

}  // namespace takt::frontend
