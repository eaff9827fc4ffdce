#include "server/match/views.hpp"

#include "input/json_action.hpp"
#include "server/match/display_document.hpp"

namespace takt::frontend {

Views::Views(const HostedMatch& hosted, const MatchClock& clock)
    : hosted_{hosted}, record_{hosted.record()}, match_{hosted.match()}, clock_{clock} {}

// Before the start, a player could look at one seat's hand, leave, and join again in another seat.
Entity Views::viewpoint_of(std::size_t viewer) const {
    return record_.started && match_.has_secrets() ? entity_at_seat(record_, match_.world(), viewer)
                                                   : Entity{};
}

void Views::make_common_members() {
    const World& world = match_.world();
    before_you_ = JsonObject{}
                      .add("id", record_.id)
                      .add("model", record_.model)
                      .add("tick", world.tick())
                      .add("over", match_.is_over())
                      .members();
    std::vector<std::string> to_act;
    for (const Entity player : record_.started ? match_.to_act() : std::vector<Entity>{}) {
        to_act.emplace_back(world.name_of(player));
    }
    const std::optional<std::int64_t> deadline = hosted_.deadline();
    JsonObject after;
    after.add("state", state_names.at(static_cast<std::size_t>(record_.state())));
    record_.rematch.empty() ? after : after.add("rematch", record_.rematch);
    after.add_list("players", record_.seats, seat_document).add("to_act", to_act);
    after_you_ =
        after.add("deadline", deadline ? clock_.on_the_wall(*deadline) : deadline).members();
}

/// Appends the members of a view, other than its world.
void Views::append_head(std::string& view, ViewRequest wanted) {
    const std::size_t viewer = wanted.viewer;
    after_you_.empty() ? make_common_members() : void();
    view.append(before_you_).append(R"(,"you":)");
    viewer == spectator ? void(view += "null")
                        : JsonObject::append_string(view, record_.seats[viewer].name);
    view.append(",").append(after_you_).append(R"(,"legal":[)");
    const Entity self =
        record_.started ? entity_at_seat(record_, match_.world(), viewer) : Entity{};
    const auto list_legal = [&] {
        return viewer != spectator && record_.started ? match_.legal_actions(self)
                                                      : std::vector<Value>{};
    };
    std::optional<DisplayDocument> display;
    const std::vector<Value> legal =
        wanted.has_display
            ? display.emplace(hosted_, match_, self).unless_it_fails(list_legal, "list your moves")
            : list_legal();
    for (const Value& action : legal) {
        view += view.back() == '[' ? R"({"action":)" : R"(,{"action":)";
        JsonObject::append_string(view, action.type().name());
        view.append(R"(,"fields":)").append(action_json(action, match_.world())) += '}';
    }
    const Entity viewpoint = viewpoint_of(viewer);
    const auto measure = [&] {
        return metrics_document(hosted_.rules()->model(), match_.view_world(viewpoint));
    };
    if (!viewpoint && common_metrics_.empty()) {
        common_metrics_ = measure();
    }
    view.append(R"(],"metrics":)").append(viewpoint ? measure() : common_metrics_);
    if (display) {
        view.append(R"(,"display":)").append(display->text(legal));
    }
}

std::string Views::whole(ViewRequest wanted, bool is_message) {
    constexpr std::size_t usual_head = 700;
    const Entity viewpoint = viewpoint_of(wanted.viewer);
    if (!viewpoint && common_world_.empty()) {
        common_world_ = match_.view_json({});
    }
    const std::string own_world = viewpoint ? match_.view_json(viewpoint) : "";
    const std::string& world = viewpoint ? own_world : common_world_;
    std::string view;
    view.reserve(usual_head + world.size());
    append_head(view += is_message ? R"({"type":"view",)" : "{", wanted);
    view.append(R"(,"world":)").append(world) += '}';
    return view;
}

std::shared_ptr<const PatchBase> Views::base(ViewRequest wanted) {
    std::shared_ptr<const PatchBase>& base = bases_[wanted];
    if (!base) {
        std::string head = "{";
        append_head(head, wanted);
        base = std::make_shared<const PatchBase>(
            PatchBase{hosted_.rules(), match_.world(), viewpoint_of(wanted.viewer), head + '}'});
    }
    return base;
}

bool Views::can_patch(const PatchBase& from, std::size_t viewer) const {
    return from.rules == hosted_.rules() && from.viewpoint == viewpoint_of(viewer);
}

std::string Views::patch_message(const PatchBase& from, ViewRequest wanted) {
    const std::pair start{from.world.tick(), from.viewpoint};
    if (!world_patches_.contains(start)) {
        JsonPatch of_world;
        for (const ViewChange& change : match_.view_changes(from.world, from.viewpoint)) {
            of_world.add_change("/world" + change.path, change.before, change.after);
        }
        world_patches_.emplace(start, std::move(of_world));
    }
    JsonPatch patch = world_patches_.at(start);
    patch.add_change("", from.head, base(wanted)->head);
    return JsonObject{}
        .add("type", "patch")
        .add("tick", match_.world().tick())
        .add_json("patch", patch.text())
        .text();
}

}  // namespace takt::frontend
