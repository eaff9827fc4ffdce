#pragma once

#include "experiment/input/action_decoder.hpp"
#include "experiment/input/entity_names.hpp"
#include "experiment/input/row_queue.hpp"
#include "experiment/input/unpacking.hpp"

namespace takt::frontend {

/// Streams the actions of an input file into a simulation. A row's entity names are looked up only
/// when its tick is reached.
class ActionReader {
public:
    ActionReader(const Model& model, const RunOptions& options, Simulation& sim, EntityNames& names)
        : sim_{sim},
          columns_{model, *options.inputs},
          file_{open_unpacked(options.inputs->path)},
          decoder_{file_, columns_, *options.inputs, options.decimal_mark, sim.world().tick()},
          rows_{decoder_, sim.world(), options.threads,
                [&names](const std::string& name) { return names.find_or_spawn(name); }},
          has_tick_per_row_{!decoder_.has_ticks() && !options.inputs->batch_by},
          next_tick_{sim.world().tick() + 1} {}

    [[nodiscard]] bool at_end() const { return rows_.at_end(); }

    [[nodiscard]] bool has_ticks() const { return decoder_.has_ticks(); }

    /// The tick and the line of the current row.
    [[nodiscard]] std::uint64_t tick() const {
        return has_tick_per_row_ ? next_tick_ : rows_.row().tick;
    }
    [[nodiscard]] std::uint64_t line() const { return rows_.line(); }

    /// Submits the current row. A row that cannot be read throws `BadRow`, and uses up no tick.
    void submit() {
        rows_.complete();
        sim_.submit(rows_.row().entity, rows_.row().value);
        ++next_tick_;
    }

    void advance() { rows_.advance(); }

    [[nodiscard]] double progress() const { return rows_.progress(); }

    [[nodiscard]] const std::vector<std::string>& warnings() const { return decoder_.warnings(); }

    /// Throws `Error` for the current row.
    [[noreturn]] void fail(const std::string& problem) const { decoder_.fail(line(), problem); }

private:
    Simulation& sim_;
    ActionColumns columns_;
    platform::File file_;
    ActionDecoder decoder_;
    RowQueue rows_;
    bool has_tick_per_row_;
    std::uint64_t next_tick_;
};

}  // namespace takt::frontend
