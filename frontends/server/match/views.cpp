#include "server/match/views.hpp"

#include "input/json_action.hpp"
#include "server/match/json_patch.hpp"

namespace takt::frontend {

Views::Views(const HostedMatch& hosted, const MatchClock& clock)
    : hosted_{hosted}, record_{hosted.record()}, match_{hosted.match()}, clock_{clock} {}

// Before the start, a player could look at one seat's hand, leave, and join again in another seat.
Entity Views::viewpoint_of(std::size_t viewer) const {
    return record_.started && match_.has_secrets() ? entity_at_seat(record_, match_.world(), viewer)
                                                   : Entity{};
}

void Views::add_head(JsonObject& view, std::size_t viewer) {
    const World& world = match_.world();
    view.add("id", record_.id)
        .add("model", record_.model)
        .add("tick", world.tick())
        .add("over", match_.is_over());
    viewer == spectator ? view.add_json("you", "null")
                        : view.add("you", record_.seats[viewer].name);
    view.add("state", state_names.at(static_cast<std::size_t>(record_.state())));
    if (!record_.rematch.empty()) {
        view.add("rematch", record_.rematch);
    }
    if (common_members_.empty()) {
        std::vector<std::string> to_act;
        for (const Entity player : record_.started ? match_.to_act() : std::vector<Entity>{}) {
            to_act.emplace_back(world.name_of(player));
        }
        const std::optional<std::int64_t> deadline = hosted_.deadline();
        common_members_ = JsonObject{}
                              .add_list("players", record_.seats, seat_document)
                              .add("to_act", to_act)
                              .add("deadline", deadline ? clock_.on_the_wall(*deadline) : deadline)
                              .members();
    }
    // The members start with the key of the first one.
    view.add_json("players",
                  std::string_view{common_members_}.substr(common_members_.find(':') + 1));
    view.add_list("legal",
                  viewer == spectator || !record_.started
                      ? std::vector<Value>{}
                      : match_.legal_actions(entity_at_seat(record_, world, viewer)),
                  [&](const Value& action) {
                      return JsonObject{}
                          .add("action", action.type().name())
                          .add_json("fields", action_json(action, world));
                  });
    const Entity viewpoint = viewpoint_of(viewer);
    const auto measure = [&] {
        return metrics_document(hosted_.rules()->model(), match_.view_world(viewpoint));
    };
    if (!viewpoint && common_metrics_.empty()) {
        common_metrics_ = measure();
    }
    view.add_json("metrics", viewpoint ? measure() : common_metrics_);
}

std::string Views::whole(std::size_t viewer, bool is_message) {
    JsonObject head;
    is_message ? head.add("type", "view") : head;
    add_head(head, viewer);
    const Entity viewpoint = viewpoint_of(viewer);
    if (!viewpoint && common_world_.empty()) {
        common_world_ = match_.view_json({});
    }
    const std::string own_world = viewpoint ? match_.view_json(viewpoint) : "";
    const std::string& world = viewpoint ? own_world : common_world_;
    std::string view;
    view.reserve(head.members().size() + world.size() + 16);
    view.append("{").append(head.members()).append(R"(,"world":)").append(world) += '}';
    return view;
}

std::shared_ptr<const PatchBase> Views::base(std::size_t viewer) {
    std::shared_ptr<const PatchBase>& base = bases_[viewer];
    if (!base) {
        JsonObject head;
        add_head(head, viewer);
        base = std::make_shared<const PatchBase>(
            PatchBase{hosted_.rules(), match_.world(), viewpoint_of(viewer), head.text()});
    }
    return base;
}

bool Views::can_patch(const PatchBase& from, std::size_t viewer) const {
    return from.rules == hosted_.rules() && from.viewpoint == viewpoint_of(viewer);
}

std::string Views::patch_message(const PatchBase& from, std::size_t viewer) {
    JsonPatch patch;
    patch.add_change("", from.head, base(viewer)->head);
    for (const ViewChange& change : match_.view_changes(from.world, from.viewpoint)) {
        patch.add_change("/world" + change.path, change.before, change.after);
    }
    return JsonObject{}
        .add("type", "patch")
        .add("tick", match_.world().tick())
        .add_json("patch", patch.text())
        .text();
}

}  // namespace takt::frontend
