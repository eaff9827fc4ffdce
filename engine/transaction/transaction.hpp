#pragma once

#include <takt/detail/staged_writer.hpp>
#include "transaction/shadow.hpp"

#include <takt/world.hpp>

namespace takt::detail {

/// A shadow whose pages have been swapped into the world.
struct StagedRewrite {
    Slot slot;
    const Rule* rewriter;
    Shadow* before;
};

/// The staged state of one stage: the simulation's own world, written in place, together with the
/// undo log and shadows that can roll back a set or rebuild the snapshot.
class Transaction {
public:
    explicit Transaction(World& world) : world_{world}, writer_{storage_of(world)} {}

    [[nodiscard]] const World& world() const { return world_; }
    [[nodiscard]] const Shared<WorldData>& storage() const { return storage_of(world_); }
    [[nodiscard]] const WorldData& staged() const { return *storage_of(world_); }
    [[nodiscard]] WorldData& edit() { return writable(storage_of(world_)); }

    /// Returns a store for writing, and reserves room for one entry in the undo log.
    [[nodiscard, gnu::always_inline]] Store& write(Slot slot) {
        writer_.log.make_room();
        return edit().write(slot);
    }

    [[nodiscard]] StagedWriter& writer() { return writer_; }
    [[nodiscard]] const UndoLog& log() const { return writer_.log; }
    [[nodiscard]] UndoLog& log() { return writer_.log; }
    [[nodiscard]] const std::vector<StagedRewrite>& rewrites() const { return rewrites_; }

    /// Returns the world as it was at the start of the stage. Before the first write this is the
    /// live world itself, so the reference is valid only until the next write.
    const World& snapshot();

    /// Releases the cached snapshot, so that later writes need not copy the pages that it shares.
    void drop_snapshot() { snapshot_.reset(); }

    /// Promises that nothing will need the snapshot, or earlier sets' writes, before the commit.
    /// The undo log may then be cleared between sets, which keeps it in the CPU cache.
    void give_up_snapshot() { keeps_log_ = false; }

    /// Swaps a shadow's pages into the world. Rewrites are staged in plan order, before any set.
    void stage(const ShadowPlan& plan, Shadow& shadow);

    [[gnu::always_inline]] void begin_set(const SetRecord& set) {
        writer_.log.write_for(set);
        set_start_ = writer_.log.bytes();
    }

    /// Treats all writes from `position` in the undo log onwards as the current set's.
    void widen_set(std::size_t position) { set_start_ = position * sizeof(UndoEntry); }

    /// Clears the undo log if the snapshot was given up. Call this only between sets.
    void discard_log_if_unneeded() {
        if (!keeps_log_) {
            writer_.log.clear();
        }
    }

    /// Returns the position in the undo log of the current set's first write.
    [[nodiscard]] std::size_t set_start() const { return set_start_ / sizeof(UndoEntry); }
    [[nodiscard]] std::span<const UndoEntry> writes_of_set() const {
        return {reinterpret_cast<const UndoEntry*>(
                    reinterpret_cast<const std::byte*>(writer_.log.begin()) + set_start_),
                writer_.log.end()};
    }

    /// Undoes the writes from `position` in the undo log onwards.
    void undo_from(std::size_t position) { writer_.log.undo(edit(), position); }

    /// Swaps the rewritten pages back out of the world. Every set must have been undone first.
    void unstage();

    /// Schedules a page that an erase has left mostly empty to be shrunk at commit.
    void note_thinned(Slot slot, std::uint32_t number);

    /// Makes the staged state the next snapshot, by discarding the undo log and the rewrites.
    void commit();

private:
    using PageId = std::pair<Slot, std::uint32_t>;

    World& world_;
    StagedWriter writer_;
    std::vector<StagedRewrite> rewrites_;
    std::vector<PageId> thinned_;  ///< Shrunk only at commit, when many are gone.
    std::optional<World> snapshot_;
    std::size_t set_start_ = 0;  ///< In bytes, which saves a division for each set.
    bool keeps_log_ = true;
};

}  // namespace takt::detail
