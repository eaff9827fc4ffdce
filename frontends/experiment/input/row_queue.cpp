#include "experiment/input/row_queue.hpp"

#include <takt/platform.hpp>

namespace takt::frontend {

RowQueue::RowQueue(BatchDecoder& file, const World& world, unsigned threads,
                   std::function<Entity(const std::string&)> find_entity)
    : batches_{[&file](RowBatch& batch) { return file.fill(batch); },
               platform::usable_threads(threads) > 1},
      file_{file},
      world_{world},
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

inline bool RowQueue::fill_from_cache(const RowBatch::DeferredCell& cell) const {
    if (cell.entity == nullptr || cell.number >= known_.size()) {
        return false;
    }
    const Entity entity = known_[cell.number];
    *cell.entity = entity;
    return world_.alive(entity);
}

inline bool RowQueue::is_bad(const DecodedRow* row) const {
    return row + 1 == end_ && batch_->end == RowBatch::End::bad_value;
}

/// Upcoming rows are in another core's cache, and their entries in `known_` are scattered.
[[gnu::always_inline]] inline void RowQueue::prefetch() const {
    constexpr std::ptrdiff_t rows_ahead = 12;
    if (end_ - row_ <= 2 * rows_ahead) {
        return;
    }
    const DecodedRow* ahead = row_ + rows_ahead;
    const RowBatch::DeferredCell* deferred = batch_->deferred.data();
    __builtin_prefetch(ahead + rows_ahead);
    prefetch_to_write(ahead->value.data());
    __builtin_prefetch(deferred + ahead->end_of_deferred);
    const DecodedRow* near = row_ + rows_ahead / 2;
    for (std::size_t i = near[-1].end_of_deferred; i != near->end_of_deferred; ++i) {
        if (deferred[i].number < known_.size()) {
            __builtin_prefetch(&known_[deferred[i].number]);
        }
    }
}

void RowQueue::complete_cell() {
    if (!fill_from_cache(batch_->deferred[next_cell_])) {
        look_up(next_cell_);
    }
    ++next_cell_;
}

void RowQueue::complete() {
    prefetch();
    while (next_cell_ != row_->end_of_deferred) {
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

bool RowQueue::try_advance_from_cache() {
    const DecodedRow* next = row_ + 1;
    if (next == end_ || is_bad(next)) {
        return false;
    }
    prefetch();
    for (std::size_t i = row_->end_of_deferred; i != next->end_of_deferred; ++i) {
        if (!fill_from_cache(batch_->deferred[i])) {
            return false;
        }
    }
    row_ = next;
    next_cell_ = next->end_of_deferred;
    return true;
}

void RowQueue::look_up(std::size_t position) {
    const RowBatch::DeferredCell& cell = batch_->deferred[position];
    try {
        if (cell.entity == nullptr) {
            const RowBatch::Composite& composite = batch_->composites[cell.number];
            return decoder_.decode(composite.cell, composite.into);
        }
        decoder_.decode({UntypedValue::Form::string, batch_->names[position]},
                        {type_of<Entity>(), cell.entity});
    } catch (const Error& error) {
        file_.fail(row_->line, cell.column, error.what());
    }
    known_.resize(std::max<std::size_t>(known_.size(), cell.number + std::size_t{1}));
    known_[cell.number] = *cell.entity;
}

}  // namespace takt::frontend
