#pragma once

#include "comparison/differences.hpp"
#include "format/catalog.hpp"
#include "format/tick_codec.hpp"
#include "replay/archive_index.hpp"

namespace takt::detail {

/// Reads a file section by section, from one of its keyframes on.
class Player {
public:
    /// Stands at the keyframe. `catalog` may be null. Where the file holds reloads, it builds their
    /// rules, and catalogs of its own.
    Player(const ArchiveIndex& archive, const ArchiveIndex::Keyframe& start, Catalog* catalog);

    /// Goes to the next section. Gives `Section::end` where the whole sections end.
    Section next();

    /// The number of the last tick that it has come to.
    [[nodiscard]] std::uint64_t tick() const { return tick_; }

    /// Where the section after this one starts.
    [[nodiscard]] std::uint64_t next_offset() const { return blocks_.offset(); }

    // At a world.
    [[nodiscard]] Saved world() const { return world_in(in_.catalog()); }
    [[nodiscard]] Saved stored_world() const { return world_in(nullptr); }
    [[nodiscard]] std::string_view bytes() const { return bytes_; }

    /// Of the last world or tick.
    [[nodiscard]] std::uint64_t hash() const { return hash_; }

    // At a tick. A queue fills only the actions, and the last edits only the edits.
    [[nodiscard]] TickInputs& inputs() { return inputs_; }
    [[nodiscard]] PartHashes part_hashes() const;
    [[nodiscard]] bool has_writes() const {
        return archive_.about.content == About::Content::full_replay;
    }
    [[nodiscard]] std::vector<TracedWrite> writes() const;

    /// The rules in force. It needs a catalog.
    [[nodiscard]] const std::shared_ptr<const Plan>& plan() const { return in_.catalog()->plan(); }

    /// A digest of the last reload that it has passed, or 0.
    [[nodiscard]] std::uint64_t last_reload() const { return last_reload_; }

    /// Makes the edits or the reload and, at a tick, runs it.
    void play(Simulation& sim);

private:
    [[nodiscard]] Saved world_in(Catalog* catalog) const;
    void read_edits();
    void read_hashes();
    void read_reload();
    void adopt(const Sources& sources);

    const ArchiveIndex& archive_;
    BlockReader blocks_;
    ValueReader in_;
    std::unique_ptr<Catalog> own_catalog_;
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
