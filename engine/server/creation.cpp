#include "server/creation.hpp"

#include "input/decoder.hpp"
#include "server/hosted_match.hpp"
#include "server/reply.hpp"
#include "server/size_limit.hpp"
#include "server/tokens.hpp"
#include "simulation/simulation_state.hpp"

namespace takt::detail {
namespace {

const Datum& item_of_form(const Datum& request, const char* key, Datum::Form form) {
    static const Datum none{Datum::Form::null};
    const Datum* item = request.find(key);
    if (item != nullptr && item->form != form) {
        throw Error{in_quotes(key) + " must be a JSON " +
                    (form == Datum::Form::list ? "list" : "object")};
    }
    return item == nullptr ? none : *item;
}

std::shared_ptr<const Edition> edition_asked_for(const Editions& editions, const Datum& request) {
    const std::string name = request.text_at(
        "model", editions.all().size() == 1 ? editions.all()[0]->model().name().c_str() : nullptr);
    std::shared_ptr<const Edition> edition = editions.find(name);
    if (!edition) {
        std::vector<std::string> names;
        std::ranges::transform(editions.all(), std::back_inserter(names),
                               [](const auto& each) { return each->model().name(); });
        throw Error{"there is no model " + in_quotes(name) + ": " + nearest_of(name, names)};
    }
    return edition;
}

Value parameters_asked_for(const Model& model, const Datum& request) {
    const Datum& given = item_of_form(request, "parameters", Datum::Form::object);
    Value parameters = model.defaults();
    given.allow_only(parameters ? names_of(info_of(parameters).members)
                                : std::vector<std::string>{});
    const Decoder decoder{DecimalMark::point, {}, [](const std::string&) -> Entity {
                              throw Error{"no entity exists before the set-up"};
                          }};
    for (std::size_t i = 0; i != given.keys.size(); ++i) {
        try {
            decoder.decode(given.items[i], parameters.edit()[given.keys[i]]);
        } catch (const Error& error) {
            throw Error{"parameter " + in_quotes(given.keys[i]) + ": " + error.what()};
        }
    }
    return parameters;
}

std::vector<Seat> seats_asked_for(Match& match, const Datum& request) {
    const Datum& named = item_of_form(request, "players", Datum::Form::list);
    std::vector<Seat> seats;
    for (const Datum& item : named.items) {
        const std::string name = item.form == Datum::Form::string ? name_in(item.text) : "";
        if (name.empty() || seats.size() == max_seats ||
            std::ranges::count(seats, name, &Seat::name) != 0 ||
            state_of(match.sim()).plan->settings.game.players ||
            !match.sim().model()->entity_named(match.sim(), name)) {
            throw Error{
                "there can be no seat " + in_quotes(item.text) +
                R"(: "players" names up to 63 entities of a model that has no seats of its own)"};
        }
        seats.push_back({name});
    }
    for (const Entity player : seats.empty() ? match.players() : std::vector<Entity>{}) {
        seats.push_back({std::string{match.world().name_of(player)}});
    }
    if (seats.size() > max_seats || std::ranges::count(seats, "", &Seat::name) != 0) {
        throw Error{
            R"(a match has at most 63 seats, each with a name: choose some with "players")"};
    }
    return seats.empty() ? std::vector{Seat{std::string{nameless_seat}}} : seats;
}

void seat_bots(std::vector<Seat>& seats, const Datum& request) {
    const Datum* bots = request.find("bots");
    if (bots == nullptr) {
        return;
    }
    const bool by_seat = bots->form != Datum::Form::string;
    if (by_seat) {
        item_of_form(request, "bots", Datum::Form::object).allow_only(names_of(seats));
    }
    for (Seat& seat : std::span{seats}.subspan(by_seat ? 0 : 1)) {
        seat.bot = by_seat ? bots->text_at(seat.name, "") : bots->text;
        if (!seat.bot.empty() && seat.bot != "random" && seat.bot != "search") {
            throw Error{R"(a bot is "random" or "search", not )" + in_quotes(seat.bot)};
        }
    }
}

}  // namespace

NewMatch set_up_match(const Editions& editions, std::string_view body, std::size_t max_match) {
    return reading_request([&] {
        const Datum request = parse_json_object(body);
        request.allow_only({"model", "parameters", "players", "bots"});
        const std::shared_ptr<const Edition> edition = edition_asked_for(editions, request);
        const Model& model = edition->model();
        Simulation sim = SimulationState::make(edition->plan, World{random_seed()},
                                               SimulationState::for_rerun({.threads = 1}));
        set_up_within(max_match, sim, [&] {
            model.run_setup(sim, parameters_asked_for(model, request));
            model.run_population(sim);
        });
        Match match{std::move(sim)};

        MatchRecord record{0, random_hex(12), model.name(), wall_clock(),
                           seats_asked_for(match, request)};
        seat_bots(record.seats, request);
        JsonObject tokens;
        for (Seat& seat : record.seats) {
            if (seat.bot.empty()) {
                const std::string token = random_hex(20);
                seat.token_hash = hash_of_token(token);
                tokens.add(seat.name, token);
            }
        }
        std::string reply =
            JsonObject{}.add("id", record.id).add_json("players", tokens.text()).text();
        return NewMatch{std::move(record), edition, match.world(), std::move(reply)};
    });
}

}  // namespace takt::detail
