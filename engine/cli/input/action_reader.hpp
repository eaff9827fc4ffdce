#pragma once

#include "cli/input/action_columns.hpp"
#include "cli/input/entity_names.hpp"

namespace takt::detail {

/// Streams the actions of an input file into a simulation. It holds one row at a time, and looks
/// up that row's names only when its tick has come.
class ActionReader {
public:
    ActionReader(const std::string& path, const Model& model, const InputLayout& layout,
                 Simulation& sim);
    ActionReader(const ActionReader&) = delete;
    ActionReader& operator=(const ActionReader&) = delete;
    ~ActionReader() = default;

    [[nodiscard]] bool at_end() const { return at_end_; }

    [[nodiscard]] bool has_ticks() const { return has_ticks_; }

    /// The tick and the line of the row in hand.
    [[nodiscard]] std::uint64_t tick() const { return tick_; }
    [[nodiscard]] std::uint64_t line() const { return rows_->line(); }

    /// Submits the row in hand, and reads the next.
    void submit();
    void skip() { advance(); }

    [[nodiscard]] double progress() const { return rows_->lines().progress(); }

    /// Before the first row: that there is none, or that a column which is ignored looks like a
    /// slip for `tick`, `actor` or `action`.
    [[nodiscard]] std::vector<std::string> warnings() const;

    /// Throws `Error` for the row in hand.
    [[noreturn]] void fail(const std::string& problem) const {
        rows_->lines().fail(line(), problem);
    }

private:
    void advance();
    void read_tick();
    [[noreturn]] void fail_at(std::size_t column, const std::string& problem) const;
    void decode(std::size_t column, ValueRef into) const;
    [[nodiscard]] const ActionColumns::Action& action_of_row() const;

    Simulation& sim_;
    EntityNames names_;
    ActionColumns columns_;
    Descriptor file_;
    std::unique_ptr<RowSource> rows_;
    Decoder decoder_;
    bool at_end_ = false;
    bool has_ticks_ = false;
    std::uint64_t tick_ = 0;
    std::string batch_;
};

}  // namespace takt::detail
