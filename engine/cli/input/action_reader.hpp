#pragma once

#include "cli/input/action_decoder.hpp"
#include "cli/input/entity_names.hpp"
#include "cli/input/row_queue.hpp"
#include "cli/input/unpacking.hpp"

namespace takt::detail {

/// Streams the actions of an input file into a simulation. It looks up a row's names only when its
/// tick has come.
class ActionReader {
public:
    ActionReader(const std::string& path, const Model& model, const InputLayout& layout,
                 Simulation& sim, EntityNames& names)
        : sim_{sim},
          columns_{model, layout},
          file_{open_unpacked(path)},
          decoder_{file_, columns_, layout, sim.world().tick()},
          rows_{decoder_, sim,
                [&names](const std::string& name) { return names.find_or_spawn(name); }},
          has_tick_per_row_{!decoder_.has_ticks() && !layout.batch_by},
          next_tick_{sim.world().tick() + 1} {}

    [[nodiscard]] bool at_end() const { return rows_.at_end(); }

    [[nodiscard]] bool has_ticks() const { return decoder_.has_ticks(); }

    /// The tick and the line of the row in hand.
    [[nodiscard]] std::uint64_t tick() const {
        return has_tick_per_row_ ? next_tick_ : rows_.row().tick;
    }
    [[nodiscard]] std::uint64_t line() const { return rows_.line(); }

    /// Submits the row in hand. Throws `BadRow` if it cannot be read, and it then takes no tick.
    void submit() {
        rows_.complete();
        sim_.submit(rows_.row().entity, rows_.row().value);
        ++next_tick_;
    }

    void advance() { rows_.advance(); }

    [[nodiscard]] double progress() const { return rows_.progress(); }

    [[nodiscard]] const std::vector<std::string>& warnings() const { return decoder_.warnings(); }

    /// Throws `Error` for the row in hand.
    [[noreturn]] void fail(const std::string& problem) const { decoder_.fail(line(), problem); }

private:
    Simulation& sim_;
    ActionColumns columns_;
    Descriptor file_;
    ActionDecoder decoder_;
    RowQueue rows_;
    bool has_tick_per_row_;
    std::uint64_t next_tick_;
};

}  // namespace takt::detail
