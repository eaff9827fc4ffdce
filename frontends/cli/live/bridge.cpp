#include "cli/live/bridge.hpp"

#include "cli/arguments.hpp"
#include "cli/live/inspection.hpp"
#include "input/json_action.hpp"
#include "input/names.hpp"
#include "input/unicode.hpp"

#include <takt/platform.hpp>

#include <filesystem>

namespace takt::frontend {
namespace {

constexpr std::size_t max_clients = 64;

const std::map<std::string, std::vector<std::string>> requests{
    {"reload", {"file", "source", "name"}},
    {"systems", {}},
    {"status", {}},
    {"query", {"type", "entity", "limit"}},
    {"submit", {"actor", "action", "fields"}},
    {"log", {}},
    {"pause", {}},
    {"resume", {}},
    {"step", {"ticks"}},
    {"rewind", {"ticks", "to"}},
    {"stop", {}}};

std::string operation_of(const UntypedValue& request) {
    std::string op = request.text_at("op");
    const auto known = requests.find(op);
    if (known == requests.end()) {
        std::vector<std::string> names;
        std::ranges::transform(requests, std::back_inserter(names),
                               [](const auto& each) { return each.first; });
        throw Error{"there is no op " + in_quotes(op) + ": " + nearest_of(op, names)};
    }
    std::vector<std::string> keys = known->second;
    keys.insert(keys.end(), {"id", "op"});
    request.allow_only(keys);
    return op;
}

std::uint64_t count_at(const UntypedValue& request, const char* key, std::uint64_t otherwise,
                       std::uint64_t least = 0) {
    return request.find(key) == nullptr ? otherwise
                                        : parse_count(key, request.text_at(key), INT64_MAX, least);
}

std::string id_of(const UntypedValue& request) {
    const UntypedValue* id = request.find("id");
    return id == nullptr                            ? "null"
           : id->form == UntypedValue::Form::number ? id->text
                                                    : to_json(ValueView::of(request.text_at("id")));
}

}  // namespace

void Bridge::admit(Client client) {
    if (clients_.size() == max_clients) {
        reply(client, "null",
              JsonObject{}.add("error", "the limit of 64 connections has been reached"), false);
    } else {
        clients_.push_back(std::move(client));
    }
}

void Bridge::serve(std::chrono::nanoseconds most) {
    const auto hear_all = [&] {
        for (Client& client : clients_) {
            hear(client);
        }
    };
    hear_all();
    if (controls_.steps == 0 && !controls_.stopped) {
        context_.run_one_for(most);
    }
    // The number is bounded, since a listener that has run out of descriptors is always ready.
    for (std::size_t i = 0; i != 4 * max_clients && context_.poll_one() != 0; ++i) {
    }
    hear_all();
    // One that has only stopped sending still gets what it asked for.
    clients_.remove_if([](const Client& client) {
        const bool waits_for_more = client.follows_log || client.stepping ||
                                    !client.submitted.empty() || client.socket->has_unsent();
        return client.socket->is_broken() || (client.socket->has_ended() && !waits_for_more);
    });
}

void Bridge::hear(Client& client) {
    if (client.stepping && controls_.steps == 0) {
        reply(client, *std::exchange(client.stepping, {}), {});
    }
    while (!client.stepping) {
        std::string id = "null";
        try {
            const std::optional<std::string> line = client.socket->take_line();
            if (!line) {
                return;
            }
            if (trimmed(*line).empty()) {
                continue;
            }
            const UntypedValue request = parse_json_object(trimmed(*line));
            id = id_of(request);
            if (const std::optional<JsonObject> members = answer(client, id, request)) {
                reply(client, id, *members);
            }
        } catch (const Error& error) {
            reply(client, id, JsonObject{}.add("error", error.what()), false);
        }
    }
}

void Bridge::reply(Client& client, const std::string& id, const JsonObject& members, bool ok) {
    JsonObject head;
    head.add_json("id", id)
        .add("ok", ok)
        .add("tick", controls_.sim.world().tick())
        .add("paused", controls_.paused);
    client.socket->send('{' + head.members() + (members.members().empty() ? "" : ",") +
                        members.members() + '}');
}

std::optional<JsonObject> Bridge::answer(Client& client, const std::string& id,
                                         const UntypedValue& request) {
    Simulation& sim = controls_.sim;
    const std::string op = operation_of(request);
    if (op == "reload") {
        return reload(request);
    }
    if (op == "submit") {
        return submit(client, id, request);
    }
    if (op == "systems" || op == "status") {
        return op == "systems" ? describe_systems(sim) : describe_state(sim);
    }
    if (op == "query") {
        const std::string name = request.text_at("entity", "");
        return describe_rows(sim, request.text_at("type", ""),
                             name.empty() ? Entity{} : entity_called(sim.world(), name),
                             count_at(request, "limit", 100));
    }
    if (op == "step") {
        controls_.steps = count_at(request, "ticks", 1, 1);
        controls_.paused = true;
        client.stepping = id;
        return std::nullopt;
    }
    if (op == "rewind") {
        rewind(request);
    } else if (op == "pause" || op == "resume") {
        controls_.paused = op == "pause";
        controls_.steps = 0;
    }
    client.follows_log = client.follows_log || op == "log";
    controls_.stopped = controls_.stopped || op == "stop";
    return JsonObject{};
}

JsonObject Bridge::reload(const UntypedValue& request) {
    if ((request.find("file") == nullptr) == (request.find("source") == nullptr)) {
        throw Error{R"(reload takes either "file" or "source")"};
    }
    const ReloadReport result = controls_.reload(
        request.find("file") != nullptr
            ? ReloadRequest::of_file(
                  std::filesystem::absolute(platform::path_of(request.text_at("file"))).string())
            : ReloadRequest{.file = {request.text_at("name", ""), request.text_at("source")}});
    if (!result.applied) {
        throw Error{result.error};
    }
    return describe_reload(result);
}

// It is read twice, so that a request with a mistake in it spawns nobody.
JsonObject Bridge::submit(Client& client, const std::string& id, const UntypedValue& request) {
    Simulation& sim = controls_.sim;
    const std::shared_ptr<const Model> model = sim.model();
    const Type type = action_called(model->schedule().actions(), request.text_at("action"));
    const UntypedValue none{UntypedValue::Form::object};
    const UntypedValue& fields = request.find("fields") == nullptr ? none : *request.find("fields");
    read_action(type, fields, [](const std::string&) { return Entity{}; });

    const auto find = [&](const std::string& name) {
        return name.starts_with('#') ? entity_called(sim.world(), name)
                                     : entity_or_spawn(sim, name);
    };
    const std::string actor = name_in(request.text_at("actor", ""));
    const Entity by = actor.empty() ? Entity{} : find(actor);
    client.submitted.push_back({id, sim.submit(by, read_action(type, fields, find))});
    return {};
}

void Bridge::rewind(const UntypedValue& request) {
    const std::uint64_t now = controls_.sim.world().tick();
    const std::uint64_t ticks = count_at(request, "ticks", 1);
    if (ticks > now && request.find("to") == nullptr) {
        throw Error{"only " + std::to_string(now) + " ticks have run"};
    }
    controls_.rewind(count_at(request, "to", now - ticks));
    for (Client& client : clients_) {
        for (const Submitted& each : std::exchange(client.submitted, {})) {
            client.socket->send(JsonObject{}
                                    .add("event", "receipt")
                                    .add_json("id", each.id)
                                    .add("accepted", false)
                                    .add("reason", "the run was rewound first")
                                    .text());
        }
    }
}

void Bridge::ticked(const TickReport& report) {
    for (Client& client : clients_) {
        for (const Submitted& each : std::exchange(client.submitted, {})) {
            const Receipt& receipt = report.receipts.at(each.position);
            JsonObject event;
            event.add("event", "receipt").add_json("id", each.id).add("accepted", receipt.accepted);
            event.add("reason", receipt.reason)
                .add("tick", report.tick)
                .add("result", receipt.result);
            client.socket->send(event.text());
        }
        if (client.stepping && controls_.steps == 0) {
            reply(client, *std::exchange(client.stepping, {}), {});
        }
    }
}

void Bridge::logged(std::string_view level, std::string_view text) {
    for (Client& client : clients_) {
        if (client.follows_log) {
            client.socket->send(
                JsonObject{}.add("event", "log").add("level", level).add("text", text).text());
        }
    }
}

}  // namespace takt::frontend
