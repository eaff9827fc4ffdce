#pragma once

#include "persistence/catalog.hpp"
#include "persistence/comparison/differences.hpp"
#include "persistence/tick_codec.hpp"
#include "simulation/replay/archive_index.hpp"

namespace takt::detail {

/// Reads a save or replay section by section, starting at one of its keyframes.
class ReplayReader {
public:
    /// Starts at the keyframe. `catalog` may be null. With a catalog, the reader builds the rules
    /// and a new catalog for each reload in the file.
    ReplayReader(const ArchiveIndex& archive, const ArchiveIndex::Keyframe& start,
                 Catalog* catalog);

    /// Advances to the next section. Returns `Section::end` after the last complete section.
    Section next();

    /// Returns the number of the last tick reached.
    [[nodiscard]] std::uint64_t tick() const { return tick_; }

    /// Returns the offset of the section after the current one.
    [[nodiscard]] std::uint64_t next_offset() const { return blocks_.offset(); }

    [[nodiscard]] bool is_at_end() const { return next_offset() >= archive_.end; }
    [[nodiscard]] bool is_at_tick() const { return section_ == Section::tick; }

    /// Returns the offset of the current section.
    [[nodiscard]] std::uint64_t offset() const { return offset_; }

    /// Frees the current section's bytes, so that a copy of the reader is small.
    void release_bytes() { std::string{}.swap(bytes_); }

    // These are valid at a world section.
    [[nodiscard]] LoadedWorld world() const { return world_in(in_.catalog()); }
    [[nodiscard]] LoadedWorld stored_world() const { return world_in(nullptr); }
    [[nodiscard]] std::string_view bytes() const { return bytes_; }

    /// Returns the hash of the last world or tick read.
    [[nodiscard]] std::uint64_t hash() const { return hash_; }

    // Valid at a tick section. A queue section fills only the actions, an edits section the edits.
    [[nodiscard]] TickInputs& inputs() { return inputs_; }
    [[nodiscard]] PartHashes part_hashes() const;
    [[nodiscard]] bool has_writes() const {
        return archive_.header.content == FileHeader::Content::full_replay;
    }
    [[nodiscard]] std::vector<TracedWrite> writes() const;

    /// Returns the current rules. Requires a catalog.
    [[nodiscard]] const std::shared_ptr<const Plan>& plan() const { return in_.catalog()->plan(); }

    /// Returns a digest of the last reload read, or 0.
    [[nodiscard]] std::uint64_t last_reload() const { return last_reload_; }

    /// Applies the current section's edits or reload to `sim`. At a tick, also runs the tick.
    void play(Simulation& sim);

private:
    [[nodiscard]] LoadedWorld world_in(Catalog* catalog) const;
    void read_edits();
    void read_hashes();
    void read_reload();
    void adopt(const ScriptSources& sources);

    const ArchiveIndex& archive_;
    BlockReader blocks_;
    ValueReader in_;
    std::shared_ptr<Catalog> own_catalog_;
    std::uint64_t last_reload_ = 0;
    std::string bytes_;
    std::uint64_t offset_ = 0;
    Section section_ = Section::world;
    std::uint64_t tick_;
    std::uint64_t hash_ = 0;
    TickInputs inputs_;
    std::vector<std::pair<std::string, std::uint32_t>> parts_;
};

}  // namespace takt::detail
