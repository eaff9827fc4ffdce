#pragma once

#include "transaction/shadow.hpp"
#include "transaction/undo_log.hpp"

#include <takt/world.hpp>

namespace takt::detail {

/// A shadow whose pages have been swapped into the world.
struct StagedRewrite {
    Slot slot;
    const Rule* rewriter;
    const Shadow* before;
};

/// The staged state of one stage. It is the simulation's own world, written in place, together with
/// what it takes to undo a set or to get the snapshot back.
class Transaction {
public:
    explicit Transaction(World& world) : world_{world} {}

    [[nodiscard]] const Shared<WorldData>& storage() const { return storage_of(world_); }
    [[nodiscard]] const WorldData& staged() const { return *storage_of(world_); }
    [[nodiscard]] WorldData& edit() { return writable(storage_of(world_)); }

    [[nodiscard]] const UndoLog& log() const { return log_; }
    [[nodiscard]] UndoLog& log() { return log_; }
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
        if (log_.size() > short_log && !keeps_log_) [[unlikely]] {
            log_.clear();
        }
        set_ = &set;
        set_start_ = log_.size();
    }

    /// Where in the log the set in hand starts.
    [[nodiscard]] std::size_t set_start() const { return set_start_; }

    void undo_set();
    void end_set() { retired_.clear(); }

    /// Overwrites a number in a row that is present.
    template <class Number>
    void write_number(Slot slot, const RowId& row, std::uint32_t offset, Number value) {
        void* field = part_of(edit().write(slot).write(row, retired_), offset);
        log_.note_number(*set_, slot, row, offset == whole_row ? 0 : offset, load<Number>(field));
        std::memcpy(field, &value, sizeof value);
    }

    /// Overwrites a row that is present, or one of its fields.
    void write(Slot slot, const RowId& row, std::uint32_t offset, const void* value);
    void insert(Slot slot, const RowId& row, const void* value);
    void erase(Slot slot, const RowId& row, const void* old);

    /// The same in the column of `slot`, which has been made safe to change.
    [[gnu::always_inline]] void insert(Slot slot, Column& column, std::uint32_t index,
                                       const void* value) {
        column.insert(index, value);
        log_.note_insert(*set_, slot, {index});
    }
    [[gnu::always_inline]] void erase(Slot slot, Column& column, std::uint32_t index,
                                      const void* old) {
        log_.note_erase(*set_, slot, {index}, column.type(), old);
        if (column.erase(index)) [[unlikely]] {
            note_thinned({slot, index / page_slots});
        }
    }

    /// Makes the staged state the next snapshot, by forgetting the way back.
    void commit();

private:
    using PageId = std::pair<Slot, std::uint32_t>;

    static constexpr std::size_t short_log = 128;

    void note_thinned(PageId page);

    World& world_;
    UndoLog log_;
    RetiredNodes retired_;  ///< By the set in hand, whose acceptors may still be reading them.
    std::vector<StagedRewrite> rewrites_;
    std::vector<PageId> thinned_;  ///< They shrink at commit, by when many are gone altogether.
    std::optional<World> snapshot_;
    const SetRecord* set_ = nullptr;
    std::size_t set_start_ = 0;
    bool keeps_log_ = true;
};

}  // namespace takt::detail
