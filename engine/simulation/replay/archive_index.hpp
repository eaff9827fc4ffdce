#pragma once

#include "persistence/blocks.hpp"
#include "persistence/file_header.hpp"
#include "persistence/world_codec.hpp"

#include <takt/simulation.hpp>

namespace takt::detail {

/// The index of a save or replay, built in one pass over the file.
struct ArchiveIndex {
    struct Keyframe {
        std::uint64_t offset;
        std::uint64_t tick;
        bool edited;               ///< Whether it includes host edits made after its tick.
        std::uint64_t reload = 0;  ///< The offset of the last reload before it, if there is one.
    };

    /// Throws `Error` if the file has no complete world, or is an incomplete save.
    explicit ArchiveIndex(Source opened);

    /// Adds the next bytes of a replay that is being recorded in memory.
    void append(std::string_view bytes);

    /// Returns the keyframe from which to reach `tick`, or the end. Throws if the file lacks that.
    [[nodiscard]] const Keyframe& keyframe_for(std::optional<std::uint64_t> tick) const;

    /// Returns whether a keyframe holds exactly that tick, so that no tick needs to be run.
    [[nodiscard]] bool has_world_at(std::optional<std::uint64_t> tick) const {
        return keyframe_for(tick).tick == tick.value_or(last_tick);
    }

    /// Returns the script sources in the reload section at this offset or, for 0, in the header.
    [[nodiscard]] ScriptSources sources_at(std::uint64_t reload) const;

    Source source;
    FileHeader header;
    std::vector<Keyframe> keyframes;
    std::uint64_t last_tick = 0;
    std::vector<std::uint64_t> reloads{0};  ///< The offset of each, after a 0 for the file's start.
    std::uint64_t end = 0;                  ///< The offset at which the complete sections end.
    std::string defect;
    bool cut_off = false;
    bool is_revised = false;  ///< Whether the file's final rules result from a reload.

private:
    void scan(BlockReader& blocks);

    // Where the scan has got to.
    std::uint64_t scanned_ = 0;
    Section last_ = Section::header;
    bool is_growing_ = false;
};

/// Throws `Error` if the archive and the plan name different models. Defined in loading.cpp.
void require_same_model(const Archive& archive, const Plan& plan);

/// Returns the world and queue after `tick`, or at the end. With `rules`, they use its types, and
/// are recomputed from the previous keyframe if necessary. Defined in loading.cpp.
LoadedWorld state_at(const Archive& archive, std::optional<std::uint64_t> tick,
                     const SimulationState* rules);

}  // namespace takt::detail
