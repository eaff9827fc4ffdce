#pragma once

#include "format/about.hpp"
#include "format/blocks.hpp"
#include "format/world_codec.hpp"

#include <takt/simulation.hpp>

namespace takt::detail {

/// What one pass over a file finds.
struct ArchiveIndex {
    struct Keyframe {
        std::uint64_t offset;
        std::uint64_t tick;
        bool edited;               ///< It follows host edits that came after its tick.
        std::uint64_t reload = 0;  ///< The offset of the last reload before it, if there is one.
    };

    /// Throws `Error` if there is no whole world in it, or it is a save that is not whole.
    explicit ArchiveIndex(Source opened);

    /// The keyframe to start from to reach a tick, or the end. Throws `Error` if that is not in it.
    [[nodiscard]] const Keyframe& keyframe_for(std::optional<std::uint64_t> tick) const;

    /// Whether that keyframe is the moment itself.
    [[nodiscard]] bool has_world_at(std::optional<std::uint64_t> tick) const {
        return keyframe_for(tick).tick == tick.value_or(last_tick);
    }

    /// What it says of the rules in the reload at this offset or, with 0, at its start.
    [[nodiscard]] Sources sources_at(std::uint64_t reload) const;

    Source source;
    About about;
    std::vector<Keyframe> keyframes;
    std::uint64_t last_tick = 0;
    std::uint64_t last_reload = 0;  ///< Its offset, if there is one.
    std::uint64_t end = 0;          ///< Where its whole sections end.
    std::string defect;
    bool cut_off = false;
    bool is_revised = false;  ///< Its rules have been reloaded by its end.

private:
    void scan(BlockReader& blocks);
};

/// Throws `Error` if both name their model, and differ. Defined in loading.cpp.
void require_same_model(const Archive& archive, const Plan& plan);

/// The world and queue after a tick, or at the end. With `rules` they are in its types, and are
/// worked out from the keyframe before if need be. Defined in loading.cpp.
Saved state_at(const Archive& archive, std::optional<std::uint64_t> tick,
               const SimulationState* rules);

}  // namespace takt::detail
