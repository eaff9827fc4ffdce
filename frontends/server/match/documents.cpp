#include "server/match/documents.hpp"

#include "input/explaining.hpp"
#include "input/json_parser.hpp"

#include <takt/display.hpp>
#include <takt/json_object.hpp>
#include <takt/turns.hpp>

namespace takt::frontend {
namespace {

/// The stored form of a bit mask with one bit for each viewer.
using AudienceBytes = std::array<std::uint8_t, 8>;

std::optional<std::string> unless_empty(const std::string& text) {
    return text.empty() ? std::nullopt : std::optional{text};
}

/// Returns what `measure` returns, or an empty value if the game's function throws.
template <class Measure>
Value unless_it_throws(const Measure& measure) {
    try {
        return measure();
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception&) {
        return {};
    }
}

// Each distinct text is stored once, preceded by a bit mask of the viewers who receive it.
template <class TextFor>
std::string pack_by_audience(const MatchRecord& record, const Match& match,
                             const TextFor& text_for) {
    const bool has_secrets = match.has_secrets();
    std::map<std::string, std::uint64_t> audiences{
        {text_for(Entity{}), has_secrets ? std::uint64_t{1} << spectator : UINT64_MAX}};
    for (std::size_t seat = 0; has_secrets && seat != record.seats.size(); ++seat) {
        audiences[text_for(entity_at_seat(record, match.world(), seat))] |= std::uint64_t{1}
                                                                            << seat;
    }
    audiences.erase("");
    std::string packed;
    for (const auto& [text, audience] : audiences) {
        append_value(packed, ValueView::of(std::bit_cast<AudienceBytes>(audience)));
        append_value(packed, ValueView::of(text));
    }
    return packed;
}

std::string text_for_viewer(std::string_view packed, std::size_t viewer) {
    while (packed.size() > sizeof(AudienceBytes)) {
        const auto audience = static_cast<std::uint8_t>(packed[viewer / 8]);
        packed.remove_prefix(sizeof(AudienceBytes));
        Value text = take_value(type_of<std::string>(), packed);
        if (((audience >> (viewer % 8)) & 1U) != 0) {
            return std::move(text.edit().as<std::string>());
        }
    }
    return {};
}

JsonObject model_document(const std::shared_ptr<const RulesVersion>& version) {
    const Model& model = version->model();
    const Match& blank = borrow_match(*version, World{});
    const UntypedValue visible = parse_json(public_parameters(blank, model.defaults()));
    const display::Presenter presenter{blank, {}};
    JsonObject object;
    object.add("name", model.name()).add("summary", model.summary());
    object.add("goal", presenter.goal())
        .add("rules", presenter.rules())
        .add("bookkeeping", presenter.bookkeeping());
    object.add_list("parameters",
                    model.defaults() ? model.defaults().type().fields() : std::vector<Field>{},
                    [&](const Field& field) {
                        const bool is_secret = visible.find(field.name) == nullptr;
                        JsonObject parameter = field_document(field);
                        is_secret ? parameter.add("default", ValueView{}).add("secret", true)
                                  : parameter.add("default", model.defaults()[field.name]);
                        return parameter.add("help", model.help_of(field.name));
                    });
    const std::vector<Type> actions = version->rules().actions();
    return object.add_list(
        "actions",
        actions.empty() ? std::vector{Type::record(std::string{wait_action}, {})} : actions,
        [&](const Type& action) {
            // A page shows such an action's button even while it is not legal.
            const auto label = [&] { return Value::of(presenter.label(Value{action})); };
            return JsonObject{}
                .add("name", action.name())
                .add("label", action.fields().empty() ? unless_it_throws(label) : Value{})
                .add_list("fields", action.fields(), field_document);
        });
}

}  // namespace

Entity entity_at_seat(const MatchRecord& record, const World& world, std::size_t viewer) {
    return viewer == spectator ? Entity{} : world.find(record.seats[viewer].name);
}

JsonObject seat_document(const Seat& seat) {
    JsonObject object;
    object.add("name", seat.name).add("bot", unless_empty(seat.bot));
    if (!seat.player.empty()) {
        object.add("player", seat.player);
    }
    if (!seat.is_taken()) {
        object.add(seat.holder == Seat::Holder::nobody ? "free" : "invited", true);
    }
    return object;
}

JsonObject summary_document(const MatchRecord& record, std::size_t viewer) {
    JsonObject summary;
    summary.add("id", record.id).add("model", record.model);
    summary.add("state", state_names.at(static_cast<std::size_t>(record.state())));
    summary.add("created", record.created).add("private", record.is_private);
    summary.add_json("parameters", record.parameters)
        .add_list("players", record.seats, seat_document);
    summary.add("rematch", unless_empty(record.rematch));
    return summary.add(
        "you", viewer == spectator ? std::nullopt : std::optional{record.seats[viewer].name});
}

std::string stale_receipt(std::uint64_t tick, const std::string& id) {
    JsonObject receipt;
    receipt.add("accepted", false)
        .add("reason", "the match has moved on since this action was chosen")
        .add("tick", tick);
    return (id.empty() ? receipt : receipt.add("id", id)).add("code", "stale").text();
}

std::string result_document(const MatchRecord& record, const Match* match, const char* reason) {
    const auto* outcome =
        match == nullptr ? nullptr : match->world().try_resource<turns::Outcome>();
    JsonObject result;
    result.add("id", record.id)
        .add("model", record.model)
        .add("ended", record.ended.value_or(wall_clock()));
    result.add("finished", match != nullptr)
        .add("reason", outcome == nullptr ? reason : outcome->reason);
    result.add("owner", unless_empty(record.owner_subject));
    result.add_json("parameters", record.parameters)
        .add("rematch_of", unless_empty(record.rematch_of));
    result.add_list("players", record.seats, [&](const Seat& seat) {
        const Entity player = match == nullptr ? Entity{} : match->world().find(seat.name);
        return seat_document(seat)
            .add("subject", unless_empty(seat.subject))
            .add("won", outcome != nullptr && std::ranges::count(outcome->winners, player) != 0)
            .add("score", unless_it_throws(
                              [&] { return player ? Value::of(match->score(player)) : Value{}; }));
    });
    return result
        .add_json("metrics",
                  match == nullptr ? "{}" : metrics_document(*match->sim().model(), match->world()))
        .text();
}

std::string metrics_document(const Model& model, const World& world) {
    JsonObject metrics;
    for (std::size_t i = 0; i != model.metric_names().size(); ++i) {
        metrics.add(model.metric_names()[i],
                    unless_it_throws([&] { return model.measure(world, i); }));
    }
    return metrics.text();
}

// A world holds its parameters as resources, so a game hides them as it hides any other.
std::string public_parameters(const Match& match, ValueView parameters) {
    std::vector<std::string> members;
    for (const Value& row : match.sim().model()->parameter_rows(parameters)) {
        if (const std::string json = match.event_json({}, {row, {}}).value_or("{}"); json != "{}") {
            members.push_back(json.substr(1, json.size() - 2));
        }
    }
    return '{' + join(members, ",") + '}';
}

std::string receipt_document(const Match& match, Entity player, const std::string& id,
                             const PlayResult& played) {
    JsonObject receipt;
    receipt.add("accepted", played.accepted)
        .add("reason", played.reason)
        .add("tick", match.world().tick());
    if (!id.empty()) {
        receipt.add("id", id);
    }
    if (!played.accepted) {
        receipt.add("code", played.code);
    }
    if (played.result) {
        receipt.add_json("result",
                         match.event_json(player, {played.result, player}).value_or("null"));
    }
    return receipt.text();
}

std::string models_document(const ServedModels& served) {
    return JsonObject{}.add_list("models", served.all(), model_document).text();
}

std::string pack_events(const MatchRecord& record, const Match& match,
                        const std::vector<Event>& events) {
    return pack_by_audience(record, match, [&](Entity viewer) {
        std::vector<std::string> seen;
        for (const Event& event : events) {
            if (const auto json = event.value.try_as<Revealed>() == nullptr
                                      ? match.event_json(viewer, event)
                                      : std::nullopt) {
                seen.push_back(JsonObject{}
                                   .add("event", event.value.type().name())
                                   .add_json("fields", *json)
                                   .text());
            }
        }
        return join(seen, ",");
    });
}

std::string pack_story(const MatchRecord& record, const Match& match, const World& before,
                       const Event& action, const std::vector<Event>& events) {
    return pack_by_audience(record, match, [&](Entity viewer) {
        std::string told;
        for (const std::string& sentence :
             display::Presenter{match, viewer}.story(before, action, events)) {
            JsonObject::append_string(told += told.empty() ? "" : ",", sentence);
        }
        return told;
    });
}

std::string events_message(const LogEntry& entry, std::size_t viewer, bool with_story) {
    const std::string events = text_for_viewer(entry.events, viewer);
    const std::string story = with_story ? text_for_viewer(entry.story, viewer) : "";
    std::string message;
    if (!events.empty() || !story.empty()) {
        message.reserve(events.size() + story.size() + 64);
        message.append(R"({"type":"events","tick":)").append(std::to_string(entry.tick));
        message.append(R"(,"events":[)").append(events);
        message.append(with_story ? R"(],"story":[)" : "").append(story).append("]}");
    }
    return message;
}

std::string as_message(std::string_view type, std::string_view object) {
    return std::string{R"({"type":")"}.append(type).append("\",").append(object.substr(1));
}

}  // namespace takt::frontend
