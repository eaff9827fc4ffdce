#pragma once

#include "experiment/input/batch_decoder.hpp"
#include "experiment/input/read_ahead.hpp"

#include <takt/simulation.hpp>

namespace takt::frontend {

/// Returns the rows of a file one by one. They are decoded ahead, but this is not observable: a
/// row's names are looked up only on request, and its error is thrown only when it is reached.
///
///     for (RowQueue queue{file, sim.world(), 0, find}; !queue.at_end(); queue.advance()) {
///         queue.complete();
///         sim.submit(queue.row().entity, queue.row().value);
///     }
class RowQueue {
public:
    /// Another thread decodes, unless `threads` resolves to one. The file and the world must
    /// outlive this object, and the simulation must not be restored to an earlier world.
    RowQueue(BatchDecoder& file, const World& world, unsigned threads,
             std::function<Entity(const std::string&)> find_entity);
    RowQueue(const RowQueue&) = delete;
    RowQueue& operator=(const RowQueue&) = delete;
    ~RowQueue() = default;

    [[nodiscard]] bool at_end() const { return row_ == end_; }

    /// The current row. Until `complete` is called, only its line, tick and `given` may be read.
    [[nodiscard]] const DecodedRow& row() const { return *row_; }

    /// The line of the current row or, at the end, the last line read.
    [[nodiscard]] std::uint64_t line() const { return at_end() ? batch_->last_line : row_->line; }

    [[nodiscard]] double progress() const { return batch_->progress; }

    /// Finds the entities that the row names, and has the model spawn those that are new. Throws
    /// `Error` if a cell is bad.
    void complete();

    /// Like `complete`, but only for the row's next deferred cell, which must exist.
    void complete_cell();

    /// Throws `Error` if the next row cannot be read.
    void advance() {
        next_cell_ = row_->end_of_deferred;
        if (++row_ == end_) {
            take_batch();
        }
    }

    /// Advances to and completes the next row, but only if that can neither fail nor change the
    /// world. The previous row stays valid, directly before the new one in memory.
    bool try_advance_from_cache();

private:
    /// The limit on how many batches can be decoded ahead while a tick runs.
    static constexpr std::size_t batches_ahead = 16;

    void take_batch();
    [[nodiscard]] bool fill_from_cache(const RowBatch::DeferredCell& cell) const;
    void look_up(std::size_t position);
    [[nodiscard]] bool is_bad(const DecodedRow* row) const;
    void prefetch() const;

    ReadAhead<RowBatch, batches_ahead> batches_;
    const BatchDecoder& file_;
    const World& world_;
    Decoder decoder_;

    /// A cache of entities by interned name. An entity keeps its name for life, so an entry is
    /// valid as long as its entity is alive.
    std::vector<Entity> known_;

    RowBatch* batch_ = nullptr;
    const DecodedRow* row_ = nullptr;
    const DecodedRow* end_ = nullptr;
    std::size_t next_cell_ = 0;  // An index into the batch's deferred cells.
};

}  // namespace takt::frontend
