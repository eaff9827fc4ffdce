#pragma once

#include "cli/input/action_columns.hpp"
#include "cli/input/batch_decoder.hpp"

#include <deque>

namespace takt::detail {

/// Makes each row of a file an action, with its tick and its actor.
class ActionDecoder final : public BatchDecoder {
public:
    /// Reads the first row. Ticks up to `ticks_run` are past, so their actions are not decoded.
    ActionDecoder(const Descriptor& file, const ActionColumns& columns, const InputLayout& layout,
                  std::uint64_t ticks_run);

    // Neither of these changes after the first row.

    [[nodiscard]] bool has_ticks() const { return has_ticks_; }

    /// That there is no row, or that a column which is ignored looks like a slip for `tick`,
    /// `actor` or `action`.
    [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

private:
    /// What is kept for each type of action.
    struct Known {
        Value fresh;
        std::vector<Part> fields{};
        std::optional<std::string> spelling{};  ///< How the file last named it.
    };

    bool next_row() override;
    void decode_row(DecodedRow& row, RowBatch& batch) override;
    bool read_row();
    void find_tick();
    [[noreturn]] void fail_file(const std::string& problem) const;
    void read_tick(const DatumView& cell);
    [[nodiscard]] const Known& action_of_row();
    [[nodiscard]] const Known& action_named(std::string_view text);
    [[nodiscard]] std::vector<std::string> find_slips(const std::string& path) const;

    const ActionColumns& columns_;
    std::vector<Known> actions_;
    Part actor_ = entity_in(ActionColumns::actor);
    std::uint64_t ticks_run_;
    std::vector<std::string> warnings_;
    bool has_ticks_ = false;
    bool has_read_any_ = false;

    /// What has been read and is not decoded yet: the lines and errors of bad rows, and then the
    /// answer of `read_row`.
    std::deque<std::pair<std::uint64_t, std::exception_ptr>> bad_rows_;
    std::optional<bool> has_row_;
    std::uint64_t tick_ = 0;
    Datum tick_cell_;  // What the row before had as its tick, or to batch by.
};

}  // namespace takt::detail
