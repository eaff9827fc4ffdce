#pragma once

#include "server/match/hosted_match.hpp"
#include "server/match/json_patch.hpp"

namespace takt::frontend {

struct ViewRequest {
    std::size_t viewer = spectator;
    bool has_display = false;  ///< The view also says how the game looks.

    friend auto operator<=>(const ViewRequest&, const ViewRequest&) = default;
};

/// What a patch needs to know of the view that it follows.
struct PatchBase {
    std::shared_ptr<const RulesVersion> rules;
    World world;
    Entity viewpoint;
    std::string head;  ///< The view without its world, as a JSON object.
};

/// Makes the views of a match in one state, and does only once the work that viewers share. It is
/// valid until another match is used on this thread.
class Views {
public:
    Views(const HostedMatch& hosted, const MatchClock& clock);

    /// Returns the whole view, as a stream message if `is_message`.
    std::string whole(ViewRequest wanted, bool is_message);

    /// Returns the same object for each call with one request.
    std::shared_ptr<const PatchBase> base(ViewRequest wanted);

    /// Whether a patch can lead from `from` to the viewer's view.
    [[nodiscard]] bool can_patch(const PatchBase& from, std::size_t viewer) const;
    std::string patch_message(const PatchBase& from, ViewRequest wanted);

private:
    /// Returns the entity as which the viewer sees the world. It is null where all see the same.
    [[nodiscard]] Entity viewpoint_of(std::size_t viewer) const;
    void make_common_members();
    void append_head(std::string& view, ViewRequest wanted);

    const HostedMatch& hosted_;
    const MatchRecord& record_;
    const Match& match_;
    const MatchClock& clock_;

    // These are as seen from the null viewpoint, and empty until they are first needed.
    std::string common_metrics_;
    std::string common_world_;

    // The members that are the same in every view, on either side of "you".
    std::string before_you_;
    std::string after_you_;

    /// By the tick and the viewpoint that they start from.
    std::map<std::pair<std::uint64_t, Entity>, JsonPatch> world_patches_;
    std::map<ViewRequest, std::shared_ptr<const PatchBase>> bases_;
};

}  // namespace takt::frontend
