#include "server/creation.hpp"

#include "input/decoder.hpp"
#include "server/hosted_match.hpp"
#include "server/reply.hpp"
#include "server/size_limit.hpp"
#include "server/tokens.hpp"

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

Value parameters_asked_for(const Model& model, const UntypedValue& request) {
    const UntypedValue& given = item_of_form(request, "parameters", UntypedValue::Form::object);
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

std::vector<Seat> seats_asked_for(Match& match, const UntypedValue& request) {
    const UntypedValue& named = item_of_form(request, "players", UntypedValue::Form::list);
    std::vector<Seat> seats;
    for (const UntypedValue& item : named.items) {
        const std::string name = item.form == UntypedValue::Form::string ? name_in(item.text) : "";
        if (name.empty() || seats.size() == max_seats ||
            std::ranges::count(seats, name, &Seat::name) != 0 || match.has_players() ||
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
        if (!seat.bot.empty() && seat.bot != "random" && seat.bot != "search") {
            throw Error{R"(a bot is "random" or "search", not )" + in_quotes(seat.bot)};
        }
    }
}

}  // namespace

NewMatch set_up_match(const ServedModels& served, std::string_view body, std::size_t max_match) {
    return reading_request([&] {
        const UntypedValue request = parse_json_object(body);
        request.allow_only({"model", "parameters", "players", "bots"});
        const std::shared_ptr<const RulesVersion> version = version_asked_for(served, request);
        const Model& model = version->model();
        Simulation sim{version->rules(),
                       {.seed = random_seed(), .threads = 1, .logger = silent_logger()}};
        set_up_within(max_match, *version, sim, [&] {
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
        return NewMatch{std::move(record), version, match.world(), std::move(reply)};
    });
}

}  // namespace takt::frontend
