#pragma once

#include "persistence/blocks.hpp"
#include "persistence/file_header.hpp"
#include "persistence/tick_codec.hpp"
#include "persistence/world_codec.hpp"

namespace takt::detail {

/// Writes a replay. Memory use depends on the largest tick and keyframe, not on the tick count.
/// Invariant: the ticks after a keyframe can be read without reading any earlier tick.
class ReplayWriter {
public:
    ReplayWriter(BlockWriter::Sink sink, const Plan& plan, const World& start,
                 RecordOptions::Detail detail);

    /// Appends, under `plan`, to a replay of `size` bytes that ends in a tick or a keyframe.
    ReplayWriter(BlockWriter::Sink sink, const Plan& plan, std::uint64_t size,
                 RecordOptions::Detail detail);

    /// Appends a keyframe of `world` to a replay of `size` bytes that ends in a tick under `plan`.
    ReplayWriter(BlockWriter::Sink sink, const Plan& plan, std::uint64_t size, const World& world,
                 RecordOptions::Detail detail);

    void edit(const HostEdit& edit);

    /// `writes` is used only when recording with full detail.
    void tick(Duration elapsed, std::span<const Input> actions, const World& after,
              std::span<const TracedWrite> writes);
    void keyframe(const World& world);
    void finish(const World& world);

    /// `tick` and `keyframe` flush automatically.
    void flush() { blocks_.flush(); }

private:
    /// The hash that was last written for one store.
    struct Part {
        std::uint64_t version = UINT64_MAX;
        std::uint64_t hash = 0;
        std::size_t number = 0;  ///< 0 until its name has been written.
    };

    void write_hashes(const WorldData& world);
    void write_reload(const Plan& plan);
    void write_last_edits();
    void reset_numbering();

    BlockWriter blocks_;
    MailboxReaders readers_;
    bool full_;
    Encoder out_;
    std::vector<Part> parts_;  ///< By slot.
    std::size_t named_parts_ = 0;
    bool at_keyframe_ = false;
};

/// Returns the bytes of a complete save file.
std::string save_of(const Plan& plan, const World& world, std::span<const Input> queue);

}  // namespace takt::detail
