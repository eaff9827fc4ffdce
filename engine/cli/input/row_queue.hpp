#pragma once

#include "cli/input/batch_decoder.hpp"
#include "cli/input/read_ahead.hpp"

#include <takt/simulation.hpp>

namespace takt::detail {

/// Gives the rows of a file one by one. They are decoded ahead, but nothing shows it: a row's names
/// are looked up only when that is asked for, and its error is thrown only when its turn has come.
///
///     for (RowQueue queue{file, sim, find}; !queue.at_end(); queue.advance()) {
///         queue.complete();
///         sim.submit(queue.row().entity, queue.row().value);
///     }
class RowQueue {
public:
    /// Unless the simulation is to have one thread, another thread decodes. Both must outlive this,
    /// and the simulation must not go back to an earlier world.
    RowQueue(BatchDecoder& file, Simulation& sim,
             std::function<Entity(const std::string&)> find_entity);
    RowQueue(const RowQueue&) = delete;
    RowQueue& operator=(const RowQueue&) = delete;
    ~RowQueue() = default;

    [[nodiscard]] bool at_end() const { return row_ == end_; }

    /// The row in hand. Until it is complete, only its line, tick and `given` may be read.
    [[nodiscard]] const DecodedRow& row() const { return *row_; }

    /// The line of the row in hand, or at the end the last one read.
    [[nodiscard]] std::uint64_t line() const { return at_end() ? batch_->last_line : row_->line; }

    [[nodiscard]] double progress() const { return batch_->progress; }

    /// Finds the entities that the row names, and has the model spawn those that are new. Throws
    /// `Error` if a cell is bad.
    void complete();

    /// Does that only for the next of the row's cells that name entities. It must have one.
    void complete_cell();

    /// Throws `Error` if the next row cannot be read.
    void advance() {
        next_cell_ = row_->end_of_waiting;
        if (++row_ == end_) {
            take_batch();
        }
    }

    /// Advances and completes the next row, but only if that can neither fail nor change the world,
    /// and leaves the row in hand valid, just before it in memory.
    bool try_next_quietly();

private:
    /// While a tick runs, the rows of the next can be decoded only as far as these have room.
    static constexpr std::size_t batches_ahead = 16;

    void take_batch();
    [[nodiscard]] bool recall(const RowBatch::Waiting& cell) const;
    void look_up(std::size_t position);
    [[nodiscard]] bool is_bad(const DecodedRow* row) const;
    void prefetch() const;

    ReadAhead<RowBatch, batches_ahead> batches_;
    const BatchDecoder& file_;
    const World& world_;
    Decoder decoder_;

    /// By the number of a spelling. An entity keeps its name for life, so one that is still alive
    /// is still the right one.
    std::vector<Entity> known_;

    RowBatch* batch_ = nullptr;
    const DecodedRow* row_ = nullptr;
    const DecodedRow* end_ = nullptr;
    std::size_t next_cell_ = 0;  // Among those that wait.
};

}  // namespace takt::detail
