#include "server/documents.hpp"

#include "input/json_action.hpp"

#include <takt/json_object.hpp>

namespace takt::frontend {
namespace {

/// The stored form of a bit mask with one bit for each viewer.
using AudienceBytes = std::array<std::uint8_t, 8>;

std::vector<std::string> names_in(const World& world, const std::vector<Entity>& players) {
    std::vector<std::string> names;
    std::ranges::transform(players, std::back_inserter(names),
                           [&](Entity player) { return std::string{world.name_of(player)}; });
    return names;
}

/// Measures the metrics on the viewer's view of the world. A metric that throws there is null.
std::string metrics_seen(const Match& match, Entity viewer) {
    const std::shared_ptr<const Model> model = match.sim().model();
    const World seen = match.view(viewer).world();
    JsonObject metrics;
    for (std::size_t i = 0; i != model->metric_names().size(); ++i) {
        try {
            metrics.add(model->metric_names()[i], model->measure(seen, i));
        } catch (const std::bad_alloc&) {
            throw;
        } catch (const std::exception&) {
            metrics.add(model->metric_names()[i], ValueView{});
        }
    }
    return metrics.text();
}

JsonObject field_document(const Field& field) {
    JsonObject object;
    object.add("name", field.name).add("type", field.type.name());
    return field.type.kind() == Kind::enumeration
               ? object.add("values", names_of(field.type.fields()))
               : object;
}

JsonObject model_document(const std::shared_ptr<const RulesVersion>& version) {
    const Model& model = version->model();
    JsonObject object;
    object.add("name", model.name()).add("summary", model.summary());
    object.add_list("parameters",
                    model.defaults() ? model.defaults().type().fields() : std::vector<Field>{},
                    [&](const Field& field) {
                        return field_document(field)
                            .add("default", model.defaults()[field.name])
                            .add("help", model.help_of(field.name));
                    });
    const std::vector<Type> actions = version->rules().actions();
    return object.add_list(
        "actions",
        actions.empty() ? std::vector{Type::record(std::string{wait_action}, {})} : actions,
        [](const Type& action) {
            return JsonObject{}
                .add("name", action.name())
                .add_list("fields", action.fields(), field_document);
        });
}

}  // namespace

Entity entity_at_seat(const MatchRecord& record, const World& world, std::size_t viewer) {
    return viewer == spectator ? Entity{} : world.find(record.seats[viewer].name);
}

std::optional<std::int64_t> deadline_of(const MatchRecord& record, const Match& match) {
    const std::optional<Duration> left = match.time_left();
    if (!left) {
        return std::nullopt;
    }
    return record.created +
           std::chrono::ceil<std::chrono::milliseconds>(match.world().total_elapsed() + *left)
               .count();
}

std::string view_document(const MatchRecord& record, const Match& match, std::size_t viewer) {
    const World& world = match.world();
    const Entity self = entity_at_seat(record, world, viewer);

    JsonObject view;
    view.add("id", record.id)
        .add("model", record.model)
        .add("tick", world.tick())
        .add("over", match.is_over());
    view.add("you", viewer == spectator ? std::nullopt : std::optional{record.seats[viewer].name});
    view.add_list("players", record.seats, [](const Seat& seat) {
        return JsonObject{}
            .add("name", seat.name)
            .add("bot", seat.bot.empty() ? std::nullopt : std::optional{seat.bot});
    });
    view.add("to_act", names_in(world, match.to_act()));
    view.add("deadline", deadline_of(record, match));
    view.add_list("legal", viewer == spectator ? std::vector<Value>{} : match.legal_actions(self),
                  [&](const Value& action) {
                      return JsonObject{}
                          .add("action", action.type().name())
                          .add_json("fields", action_json(action, world));
                  });
    return view.add_json("metrics", metrics_seen(match, self))
        .add_json("world", match.view_json(self))
        .text();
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

// Each distinct text is stored once, preceded by a bit mask of the viewers who receive it.
std::string pack_events(const MatchRecord& record, const Match& match,
                        const std::vector<Event>& events) {
    const auto seen_by = [&](std::size_t viewer) {
        const Entity self = entity_at_seat(record, match.world(), viewer);
        std::vector<std::string> seen;
        for (const Event& event : events) {
            if (const auto json = event.value.try_as<Revealed>() == nullptr
                                      ? match.event_json(self, event)
                                      : std::nullopt) {
                seen.push_back(JsonObject{}
                                   .add("event", event.value.type().name())
                                   .add_json("fields", *json)
                                   .text());
            }
        }
        return join(seen, ",");
    };
    const bool has_secrets = match.has_secrets();
    std::map<std::string, std::uint64_t> audiences{
        {seen_by(spectator), has_secrets ? std::uint64_t{1} << spectator : UINT64_MAX}};
    for (std::size_t seat = 0; has_secrets && seat != record.seats.size(); ++seat) {
        audiences[seen_by(seat)] |= std::uint64_t{1} << seat;
    }
    audiences.erase("");
    std::string packed;
    for (const auto& [text, audience] : audiences) {
        append_value(packed, ValueView::of(std::bit_cast<AudienceBytes>(audience)));
        append_value(packed, ValueView::of(text));
    }
    return packed;
}

std::string events_message(const LogEntry& entry, std::size_t viewer) {
    for (std::string_view rest = entry.events; !rest.empty();) {
        const auto audience = std::bit_cast<std::uint64_t>(
            take_value(type_of<AudienceBytes>(), rest).as<AudienceBytes>());
        const auto text = take_value(type_of<std::string>(), rest).as<std::string>();
        if (((audience >> viewer) & 1U) != 0) {
            return JsonObject{}
                .add("type", "events")
                .add("tick", entry.tick)
                .add_json("events", '[' + text + ']')
                .text();
        }
    }
    return {};
}

std::string as_message(std::string_view type, std::string_view object) {
    return std::string{R"({"type":")"}.append(type).append("\",").append(object.substr(1));
}

std::string error_message(const Reply& reply, const std::string& id) {
    JsonObject head;
    head.add("type", "error").add("status", reply.status);
    return '{' + (id.empty() ? head : head.add("id", id)).members() + ',' + reply.body->substr(1);
}

}  // namespace takt::frontend
