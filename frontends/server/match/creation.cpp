#include "server/match/creation.hpp"

#include "input/decoder.hpp"
#include "server/match/size_limit.hpp"
#include "server/tokens.hpp"
#include "server/whole_number.hpp"

namespace takt::frontend {
namespace {

const UntypedValue& item_of_form(const UntypedValue& request, const char* key,
                                 UntypedValue::Form form) {
    static const UntypedValue none{UntypedValue::Form::null};
    const UntypedValue* item = request.find(key);
    if (item != nullptr && item->form != form) {
        throw Error{in_quotes(key) + " must be a JSON " +
                    (form == UntypedValue::Form::list ? "list" : "object")};
    }
    return item == nullptr ? none : *item;
}

bool flag_at(const UntypedValue& request, const char* key) {
    const UntypedValue& item = request[key];
    if (item && item.form != UntypedValue::Form::boolean) {
        throw Error{in_quotes(key) + " must be true or false"};
    }
    return item.is_true();
}

std::shared_ptr<const RulesVersion> version_asked_for(const ServedModels& served,
                                                      const UntypedValue& request) {
    const std::string name = request.text_at(
        "model", served.all().size() == 1 ? served.all()[0]->model().name().c_str() : nullptr);
    std::shared_ptr<const RulesVersion> version = served.find(name);
    if (!version) {
        std::vector<std::string> names;
        std::ranges::transform(served.all(), std::back_inserter(names),
                               [](const auto& each) { return each->model().name(); });
        throw Error{"there is no model " + in_quotes(name) + ": " + nearest_of(name, names)};
    }
    return version;
}

Value parameters_from(const Model& model, const UntypedValue& given) {
    Value parameters = model.defaults();
    given.allow_only(parameters ? names_of(parameters.type().fields())
                                : std::vector<std::string>{});
    const Decoder decoder = parameter_decoder();
    for (std::size_t i = 0; i != given.keys.size(); ++i) {
        try {
            decoder.decode(given.items[i], parameters.edit()[given.keys[i]]);
        } catch (const Error& error) {
            throw Error{"parameter " + in_quotes(given.keys[i]) + ": " + error.what()};
        }
    }
    return parameters;
}

Match started_match(const Services& services, const RulesVersion& version,
                    const UntypedValue& parameters) {
    const Model& model = version.model();
    Simulation sim{version.rules(),
                   {.seed = random_seed(), .threads = 1, .logger = silent_logger()}};
    set_up_within(services.options.max_match, version, sim, [&] {
        model.run_setup(sim, parameters_from(model, parameters));
        model.run_population(sim);
    });
    return Match{std::move(sim)};
}

/// Returns the names of the players of a game whose turns have not begun, by running a copy of it
/// until they do. Nobody could act before then, so if that takes no time, `match` goes on to that
/// tick. If the turns wait for an action, every named entity counts as a player.
std::vector<std::string> later_players(Match& match) {
    constexpr int most_ticks_ahead = 100;
    std::vector<std::string> names;
    for (const bool passes_time : {false, true}) {
        Match ahead = match.fork();
        for (int tick = 0; tick != most_ticks_ahead && !ahead.is_over() && ahead.players().empty();
             ++tick) {
            ahead.wait(passes_time ? ahead.time_left().value_or(std::chrono::seconds{1})
                                   : Duration::zero());
        }
        for (const Entity player : ahead.players()) {
            names.emplace_back(ahead.world().name_of(player));
        }
        if (!names.empty()) {
            passes_time ? void() : match.sim().restore(ahead.world());
            return names;
        }
    }
    match.world().each([&](Entity entity) { names.emplace_back(match.world().name_of(entity)); });
    std::erase(names, "");
    return names;
}

std::vector<Seat> seats_for(Match& match, const std::vector<UntypedValue>& named) {
    const bool has_own_seats = match.has_players() && !match.players().empty();
    std::vector<Seat> seats;
    for (const UntypedValue& item : named) {
        const std::string name = item.form == UntypedValue::Form::string ? name_in(item.text) : "";
        if (name.empty() || seats.size() == max_seats || has_own_seats ||
            std::ranges::count(seats, name, &Seat::name) != 0 ||
            !match.sim().model()->entity_named(match.sim(), name)) {
            throw Error{
                "there can be no seat " + in_quotes(item.text) +
                R"(: "players" names up to 63 entities of a model that has no seats of its own)"};
        }
        seats.push_back({name});
    }
    if (named.empty() && match.has_players() && !has_own_seats) {
        std::ranges::transform(later_players(match), std::back_inserter(seats),
                               [](const std::string& name) { return Seat{name}; });
    } else if (named.empty()) {
        std::ranges::transform(match.players(), std::back_inserter(seats), [&](Entity player) {
            return Seat{std::string{match.world().name_of(player)}};
        });
    }
    if (seats.size() > max_seats || std::ranges::count(seats, "", &Seat::name) != 0) {
        throw Error{
            R"(a match has at most 63 seats, each with a name: choose some with "players")"};
    }
    return seats.empty() ? std::vector{Seat{std::string{nameless_seat}}} : seats;
}

void seat_bots(std::vector<Seat>& seats, const UntypedValue& request) {
    const UntypedValue* bots = request.find("bots");
    if (bots == nullptr) {
        return;
    }
    const bool by_seat = bots->form != UntypedValue::Form::string;
    if (by_seat) {
        item_of_form(request, "bots", UntypedValue::Form::object).allow_only(names_of(seats));
    }
    for (Seat& seat : std::span{seats}.subspan(by_seat ? 0 : 1)) {
        seat.bot = by_seat ? bots->text_at(seat.name, "") : bots->text;
        if (!seat.bot.empty()) {
            check_bot(seat.bot);
            seat.holder = Seat::Holder::bot;
        }
    }
}

// Only the admin may seat others, or anybody could be made to lose a match that they never saw.
void seat_subjects(const Services& services, std::vector<Seat>& seats, const UntypedValue& request,
                   const Caller& caller) {
    const UntypedValue& subjects = item_of_form(request, "subjects", UntypedValue::Form::object);
    subjects.allow_only(names_of(seats), "seat");
    for (const std::string& name : subjects.keys) {
        const std::string subject = subjects.text_at(name);
        Seat& seat = *std::ranges::find(seats, name, &Seat::name);
        check_subject(subject);
        if (!services.options.login) {
            throw Error{R"("subjects" needs a server that accepts a login's tokens)"};
        }
        if (subject != caller.subject) {
            caller.require(Admitted::admin, "giving a seat to another subject");
        }
        if (!seat.bot.empty() || std::ranges::count(seats, subject, &Seat::subject) != 0) {
            throw Error{"the subject " + in_quotes(subject) +
                        " can have one seat, and not a bot's"};
        }
        seat.subject = subject;
    }
}

void plan_takeover(MatchRecord& record, const UntypedValue& request) {
    constexpr std::int64_t seconds_in_a_year = 31'536'000;
    if (const UntypedValue& takeover =
            item_of_form(request, "takeover", UntypedValue::Form::object)) {
        takeover.allow_only({"seconds", "bot"});
        const std::int64_t seconds = whole_number_in(takeover.text_at("seconds")).value_or(0);
        if (seconds < 1 || seconds > seconds_in_a_year) {
            throw Error{R"(the "seconds" of a takeover must be a whole number from 1 to 31536000)"};
        }
        record.takeover_after = seconds * 1000;
        record.takeover_bot = takeover.text_at("bot", "search");
        check_bot(record.takeover_bot);
    }
}

MatchRecord record_for(const Match& match, std::vector<Seat> seats) {
    const Model& model = *match.sim().model();
    return {.id = random_hex(12),
            .model = model.name(),
            .created = wall_clock(),
            .seats = std::move(seats),
            .has_secret_replay = match.has_secret_replay(),
            .parameters = public_parameters(match, model.parameters_in(match.world()))};
}

/// Frees the seats of an open match, or else gives them tokens. Returns the reply to the creator.
std::string hand_out_tokens(MatchRecord& record) {
    JsonObject tokens;
    for (Seat& seat : record.seats) {
        if (seat.bot.empty() && seat.subject.empty() && record.is_open) {
            seat.holder = Seat::Holder::nobody;
        } else if (seat.bot.empty() && seat.subject.empty()) {
            const std::string token = new_token();
            seat.token_hash = hash_of_token(token);
            tokens.add(seat.name, token);
        }
    }
    const std::string owner = new_token();
    record.owner_hash = hash_of_token(owner);
    return JsonObject{}
        .add("id", record.id)
        .add_json("players", tokens.text())
        .add("owner", owner)
        .text();
}

NewMatch host(Services& services, MatchRecord record,
              const std::shared_ptr<const RulesVersion>& version, const World& world) {
    record.number = services.store.backend->new_match_number();
    const auto opening = std::make_shared<Commit>();
    auto match =
        std::make_unique<HostedMatch>(services, std::move(record), version, world, *opening);
    return {std::move(match), opening};
}

}  // namespace

void check_bot(const std::string& kind) {
    if (kind != "random" && kind != "search") {
        throw Error{R"(a bot is "random" or "search", not )" + in_quotes(kind)};
    }
}

NewMatch set_up_match(Services& services, const Caller& caller, std::string_view body) {
    std::shared_ptr<const RulesVersion> version;
    World world;
    MatchRecord record = reading_request([&] {
        const UntypedValue request = parse_json_object(body);
        request.allow_only(
            {"model", "parameters", "players", "bots", "open", "private", "subjects", "takeover"});
        version = version_asked_for(*services.served(), request);
        Match match = started_match(
            services, *version, item_of_form(request, "parameters", UntypedValue::Form::object));
        MatchRecord made = record_for(
            match,
            seats_for(match, item_of_form(request, "players", UntypedValue::Form::list).items));
        made.owner_subject = caller.subject;
        made.is_open = flag_at(request, "open");
        made.is_private = flag_at(request, "private");
        seat_bots(made.seats, request);
        seat_subjects(services, made.seats, request, caller);
        plan_takeover(made, request);
        world = match.world();
        return made;
    });
    std::string reply = hand_out_tokens(record);
    NewMatch made = host(services, std::move(record), version, world);
    made.reply = std::move(reply);
    return made;
}

NewMatch set_up_rematch(Services& services, const HostedMatch& finished) {
    const MatchRecord& old = finished.record();
    const Value parameters = finished.rules()->model().parameters_in(finished.match().world());
    const std::shared_ptr<const RulesVersion> version = services.served()->find(old.model);
    World world;
    MatchRecord record;
    try {
        Match match = started_match(
            services, version ? *version : throw Error{"its model is not being served"},
            parse_json(to_json(parameters)));
        const bool are_chosen = (!match.has_players() || match.players().empty()) &&
                                std::ranges::all_of(old.seats, [&](const Seat& seat) {
                                    return !match.has_players() || match.world().find(seat.name);
                                });
        std::vector<UntypedValue> named;
        for (const Seat& seat : old.seats) {
            if (are_chosen && (seat.name != nameless_seat || old.seats.size() > 1)) {
                named.push_back({UntypedValue::Form::string, seat.name});
            }
        }
        record = record_for(match, seats_for(match, named));
        world = match.world();
        if (!std::ranges::is_permutation(names_of(record.seats), names_of(old.seats))) {
            throw Error{"the model now has other seats"};
        }
    } catch (const Error& error) {
        throw HttpError{409, std::string{"there can be no rematch: "} + error.what()};
    }
    for (Seat& seat : record.seats) {
        const Seat& before = *std::ranges::find(old.seats, seat.name, &Seat::name);
        seat =
            before.holder == Seat::Holder::bot
                ? before
                : Seat{.name = seat.name, .holder = Seat::Holder::invited, .player = before.player};
    }
    record.owner_hash = old.owner_hash;
    record.owner_subject = old.owner_subject;
    record.is_open = true;
    record.is_private = old.is_private;
    record.takeover_after = old.takeover_after;
    record.takeover_bot = old.takeover_bot;
    record.rematch_of = old.id;
    return host(services, std::move(record), version, world);
}

}  // namespace takt::frontend
