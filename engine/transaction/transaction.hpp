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

/// The staged state of one stage. It is the simulation's own world, written in place, together with
/// what it takes to undo a set or to get the snapshot back.
class Transaction {
public:
    explicit Transaction(World& world) : world_{world}, writer_{storage_of(world)} {}

    [[nodiscard]] const Shared<WorldData>& storage() const { return storage_of(world_); }
    [[nodiscard]] const WorldData& staged() const { return *storage_of(world_); }
    [[nodiscard]] WorldData& edit() { return writable(storage_of(world_)); }

    /// A store, made safe to change, with room in the log for one change to it.
    [[nodiscard, gnu::always_inline]] Store& write(Slot slot) {
        writer_.log.make_room();
        return edit().write(slot);
    }

    [[nodiscard]] StagedWriter& writer() { return writer_; }
    [[nodiscard]] const UndoLog& log() const { return writer_.log; }
    [[nodiscard]] UndoLog& log() { return writer_.log; }
    [[nodiscard]] const std::vector<StagedRewrite>& rewrites() const { return rewrites_; }

    /// The world as the stage found it. Before the first write that is the world itself, so the
    /// reference is good only until the next write.
    const World& snapshot();

    /// So that later writes need not copy what it shares.
    void drop_snapshot() { snapshot_.reset(); }

    /// Says that nothing will ask for the snapshot before the commit, nor for what earlier sets
    /// have written. The log then need hold only the set in hand, and stays in the cache.
    void give_up_snapshot() { keeps_log_ = false; }

    /// Rewrites are staged in plan order, before any set.
    void stage(const ShadowPlan& plan, Shadow& shadow);

    [[gnu::always_inline]] void begin_set(const SetRecord& set) {
        writer_.log.write_for(set);
        set_start_ = writer_.log.bytes();
    }

    /// Counts all writes from a position in the log on as those of the set in hand.
    void widen_set(std::size_t position) { set_start_ = position * sizeof(UndoEntry); }

    /// Between sets.
    void shorten_log() {
        if (!keeps_log_) {
            writer_.log.clear();
        }
    }

    /// Where in the log the set in hand starts.
    [[nodiscard]] std::size_t set_start() const { return set_start_ / sizeof(UndoEntry); }
    [[nodiscard]] std::span<const UndoEntry> writes_of_set() const {
        return {reinterpret_cast<const UndoEntry*>(
                    reinterpret_cast<const std::byte*>(writer_.log.begin()) + set_start_),
                writer_.log.end()};
    }

    /// Undoes the writes from a position in the log on.
    void undo_from(std::size_t position) { writer_.log.undo(edit(), position); }

    /// Takes the rewrites out again, once every set has been undone.
    void unstage();

    /// Notes a page that an erase has left worth shrinking.
    void note_thinned(Slot slot, std::uint32_t number);

    /// Makes the staged state the next snapshot, by forgetting the way back.
    void commit();

private:
    using PageId = std::pair<Slot, std::uint32_t>;

    World& world_;
    StagedWriter writer_;
    std::vector<StagedRewrite> rewrites_;
    std::vector<PageId> thinned_;  ///< They shrink at commit, by when many are gone altogether.
    std::optional<World> snapshot_;
    std::size_t set_start_ = 0;  ///< In bytes, which spares each set a division.
    bool keeps_log_ = true;
};

}  // namespace takt::detail
