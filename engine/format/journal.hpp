#pragma once

#include "format/about.hpp"
#include "format/blocks.hpp"
#include "format/tick_codec.hpp"
#include "format/world_codec.hpp"

namespace takt::detail {

/// Writes a replay. Its memory follows the largest tick and keyframe, never the number of ticks.
/// Invariant: the ticks after a keyframe can be read without any that came before it.
class Journal {
public:
    Journal(BlockWriter::Sink sink, const Plan& plan, const World& start,
            RecordOptions::Detail detail);

    /// Goes on under `plan` with a replay that holds this much, and ends in a tick or a keyframe.
    Journal(BlockWriter::Sink sink, const Plan& plan, std::uint64_t size,
            RecordOptions::Detail detail);

    void edit(const HostEdit& edit);

    /// `writes` matter only with full detail.
    void tick(Duration elapsed, std::span<const Input> actions, const World& after,
              std::span<const TracedWrite> writes);
    void keyframe(const World& world);
    void finish(const World& world);

    /// Ticks and keyframes do so by themselves.
    void flush() { blocks_.flush(); }

private:
    /// What has been written of one store's hash.
    struct Part {
        std::uint64_t version = UINT64_MAX;
        std::uint64_t hash = 0;
        std::size_t number = 0;  ///< 0 until its name has been written.
    };

    void write_hashes(const WorldData& world);
    void write_reload(const Plan& plan);
    void write_last_edits();
    void count_afresh();

    BlockWriter blocks_;
    Readers readers_;
    bool full_;
    Encoder out_;
    std::vector<Part> parts_;  ///< By slot.
    std::size_t named_parts_ = 0;
    bool at_keyframe_ = false;
};

/// A whole save.
std::string save_of(const Plan& plan, const World& world, std::span<const Input> queue);

}  // namespace takt::detail
