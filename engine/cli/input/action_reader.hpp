#pragma once

#include "cli/input/action_file.hpp"
#include "cli/input/entity_names.hpp"
#include "cli/input/read_ahead.hpp"

namespace takt::detail {

/// Streams the actions of an input file into a simulation. Rows are decoded ahead in batches, but
/// nothing shows it: a row's names are looked up only when its tick has come, and its error is
/// thrown only when the run has got to it.
class ActionReader {
public:
    /// Unless the simulation is to have one thread, another thread decodes.
    ActionReader(const std::string& path, const Model& model, const InputLayout& layout,
                 Simulation& sim);
    ActionReader(const ActionReader&) = delete;
    ActionReader& operator=(const ActionReader&) = delete;
    ~ActionReader() = default;

    [[nodiscard]] bool at_end() const { return row_ == end_; }

    [[nodiscard]] bool has_ticks() const { return file_.has_ticks(); }

    /// The tick and the line of the row in hand.
    [[nodiscard]] std::uint64_t tick() const { return row_->tick; }
    [[nodiscard]] std::uint64_t line() const { return at_end() ? batch_->last_line : row_->line; }

    /// Submits the row in hand, and takes the next.
    void submit();

    /// Only for a row whose tick had run before the file was opened.
    void skip() { advance(); }

    [[nodiscard]] double progress() const { return batch_->progress; }

    [[nodiscard]] const std::vector<std::string>& warnings() const { return file_.warnings(); }

    /// Throws `Error` for the row in hand.
    [[noreturn]] void fail(const std::string& problem) const { file_.fail(line(), problem); }

private:
    /// While a tick runs, the rows of the next can be decoded only as far as these have room.
    static constexpr std::size_t batches_ahead = 16;

    void advance();
    void take_batch();
    void decode(const ActionBatch::Waiting& cell);

    ActionFile file_;
    ReadAhead<ActionBatch, batches_ahead> batches_;
    Simulation& sim_;
    EntityNames names_;
    Decoder decoder_;
    ActionBatch* batch_ = nullptr;
    const ActionBatch::Row* row_ = nullptr;
    const ActionBatch::Row* end_ = nullptr;
    std::size_t next_waiting_ = 0;
};

}  // namespace takt::detail
