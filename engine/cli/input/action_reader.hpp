#pragma once

#include "cli/input/action_decoder.hpp"
#include "cli/input/row_queue.hpp"

namespace takt::detail {

/// Streams the actions of an input file into a simulation. It looks up a row's names only when its
/// tick has come.
class ActionReader {
public:
    ActionReader(const std::string& path, const Model& model, const InputLayout& layout,
                 Simulation& sim)
        : sim_{sim},
          columns_{model, layout},
          file_{Descriptor::open_to_read(path)},
          decoder_{file_, columns_, layout.decimal_mark, sim.world().tick()},
          rows_{decoder_, sim} {}

    [[nodiscard]] bool at_end() const { return rows_.at_end(); }

    [[nodiscard]] bool has_ticks() const { return decoder_.has_ticks(); }

    /// The tick and the line of the row in hand.
    [[nodiscard]] std::uint64_t tick() const { return rows_.row().tick; }
    [[nodiscard]] std::uint64_t line() const { return rows_.line(); }

    /// Submits the row in hand, and takes the next.
    void submit() {
        rows_.complete();
        sim_.submit(rows_.row().entity, rows_.row().value);
        rows_.advance();
    }

    /// Only for a row whose tick had run before the file was opened.
    void skip() { rows_.advance(); }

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
};

}  // namespace takt::detail
