#include "cli/input/action_reader.hpp"

#include "schedule/task_pool.hpp"
#include "simulation/simulation_state.hpp"

namespace takt::detail {

ActionReader::ActionReader(const std::string& path, const Model& model, const InputLayout& layout,
                           Simulation& sim)
    : file_{path, model, layout, sim.world().tick()},
      batches_{[this](ActionBatch& batch) { return file_.fill(batch); },
               usable_threads(state_of(sim).options.threads) > 1},
      sim_{sim},
      names_{sim},
      decoder_{file_.decoder([this](const std::string& name) { return names_.find(name); })} {
    take_batch();
}

void ActionReader::submit() {
    for (; next_waiting_ != row_->end_of_waiting; ++next_waiting_) {
        const ActionBatch::Waiting& cell = batch_->waiting[next_waiting_];
        if (const Entity known = names_.recall(cell.spelling)) {
            *static_cast<Entity*>(cell.into.data()) = known;
        } else {
            decode(cell);
        }
    }
    if (row_ + 1 == end_ && batch_->end == ActionBatch::End::bad_action) {
        std::rethrow_exception(batch_->error);
    }
    sim_.submit(row_->actor, row_->action);
    advance();
}

void ActionReader::decode(const ActionBatch::Waiting& cell) {
    try {
        if (cell.spelling == ActionBatch::Waiting::not_a_name) {
            decoder_.decode(batch_->others[cell.start], cell.into);
        } else {
            decoder_.decode({Datum::Form::string, batch_->name_of(cell)}, cell.into);
            names_.remember(cell.spelling, cell.into.as<Entity>());
        }
    } catch (const Error& error) {
        file_.fail(row_->line, cell.column, error.what());
    }
}

void ActionReader::advance() {
    if (++row_ != end_ || batch_->end == ActionBatch::End::file) {
        return;
    }
    if (batch_->end != ActionBatch::End::more) {
        std::rethrow_exception(batch_->error);
    }
    batch_->entities = sim_.world().entity_count();
    take_batch();
}

void ActionReader::take_batch() {
    batch_ = &batches_.next();
    row_ = batch_->rows.data();
    end_ = row_ + batch_->rows.size();
    next_waiting_ = 0;
    if (batch_->renumbered) {
        names_.forget();
    }
    if (batch_->rows.empty() && batch_->error) {
        std::rethrow_exception(batch_->error);
    }
}

}  // namespace takt::detail
