#include "cli/input/row_queue.hpp"

#include "schedule/task_pool.hpp"
#include "simulation/simulation_state.hpp"

namespace takt::detail {

RowQueue::RowQueue(BatchDecoder& file, Simulation& sim,
                   std::function<Entity(const std::string&)> find_entity)
    : batches_{[&file](RowBatch& batch) { return file.fill(batch); },
               usable_threads(state_of(sim).options.threads) > 1},
      file_{file},
      world_{sim.world()},
      decoder_{file.decoder(std::move(find_entity))} {
    take_batch();
}

void RowQueue::take_batch() {
    while (row_ == end_ && (batch_ == nullptr || batch_->end == RowBatch::End::more)) {
        if (batch_ != nullptr) {
            batch_->entities = world_.entity_count();
        }
        batch_ = &batches_.next();
        row_ = batch_->rows.data();
        end_ = row_ + batch_->rows.size();
        next_cell_ = 0;
        if (batch_->renumbered) {
            known_.clear();
        }
    }
    if (row_ == end_ && batch_->error) {
        std::rethrow_exception(batch_->error);
    }
}

inline bool RowQueue::recall(const RowBatch::Waiting& cell) const {
    if (cell.entity == nullptr || cell.number >= known_.size()) {
        return false;
    }
    const Entity entity = known_[cell.number];
    *cell.entity = entity;
    return entity && storage_of(world_)->current(entity);  // Dying ends a generation.
}

inline bool RowQueue::is_bad(const DecodedRow* row) const {
    return row + 1 == end_ && batch_->end == RowBatch::End::bad_value;
}

/// The rows to come are in another core's cache, and the entities of their names anywhere.
[[gnu::always_inline]] inline void RowQueue::prefetch() const {
    constexpr std::ptrdiff_t rows_ahead = 12;
    if (end_ - row_ <= 2 * rows_ahead) {
        return;
    }
    const DecodedRow* ahead = row_ + rows_ahead;
    const RowBatch::Waiting* waiting = batch_->waiting.data();
    __builtin_prefetch(ahead + rows_ahead);
    prefetch_to_write(ahead->value.data());
    __builtin_prefetch(waiting + ahead->end_of_waiting);
    const DecodedRow* near = row_ + rows_ahead / 2;
    for (std::size_t i = near[-1].end_of_waiting; i != near->end_of_waiting; ++i) {
        if (waiting[i].number < known_.size()) {
            __builtin_prefetch(&known_[waiting[i].number]);
        }
    }
}

void RowQueue::complete_cell() {
    if (!recall(batch_->waiting[next_cell_])) {
        look_up(next_cell_);
    }
    ++next_cell_;
}

void RowQueue::complete() {
    prefetch();
    while (next_cell_ != row_->end_of_waiting) {
        complete_cell();
    }
    if (is_bad(row_)) {
        std::rethrow_exception(batch_->error);
    }
    if (!batch_->skipped.empty()) [[unlikely]] {
        const auto error =
            batch_->skipped.find(static_cast<std::size_t>(row_ - batch_->rows.data()));
        if (error != batch_->skipped.end()) {
            std::rethrow_exception(error->second);
        }
    }
}

bool RowQueue::try_next_quietly() {
    const DecodedRow* next = row_ + 1;
    if (next == end_ || is_bad(next)) {
        return false;
    }
    prefetch();
    for (std::size_t i = row_->end_of_waiting; i != next->end_of_waiting; ++i) {
        if (!recall(batch_->waiting[i])) {
            return false;
        }
    }
    row_ = next;
    next_cell_ = next->end_of_waiting;
    return true;
}

void RowQueue::look_up(std::size_t position) {
    const RowBatch::Waiting& cell = batch_->waiting[position];
    try {
        if (cell.entity == nullptr) {
            const RowBatch::Composite& composite = batch_->composites[cell.number];
            return decoder_.decode(composite.cell, composite.into);
        }
        decoder_.decode({Datum::Form::string, batch_->names[position]},
                        {info_of<Entity>(), cell.entity});
    } catch (const Error& error) {
        file_.fail(row_->line, cell.column, error.what());
    }
    known_.resize(std::max<std::size_t>(known_.size(), cell.number + std::size_t{1}));
    known_[cell.number] = *cell.entity;
}

}  // namespace takt::detail
