#pragma once

#include "experiment/input/action_columns.hpp"
#include "experiment/input/batch_decoder.hpp"

#include <deque>

namespace takt::frontend {

/// Decodes each row of a file into an action, with its tick and its actor.
class ActionDecoder final : public BatchDecoder {
public:
    /// Reads the first row. Actions for ticks up to `ticks_run` are in the past, and not decoded.
    ActionDecoder(const platform::File& file, const ActionColumns& columns, const InputFile& layout,
                  std::optional<DecimalMark> mark, std::uint64_t ticks_run);

    // `has_ticks` and `warnings` do not change after the first row.

    [[nodiscard]] bool has_ticks() const { return has_ticks_; }

    /// Warns that the file has no rows, or that an ignored column looks like a misspelling of
    /// `tick`, `actor` or `action`.
    [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

private:
    /// What is cached for each type of action.
    struct ActionPlan {
        Value fresh;
        bool is_readable = true;  ///< The type is a record, or has no fields.
        std::vector<Part> fields{};
        std::optional<std::string> spelling{};  ///< How the file last spelt the type's name.
    };

    bool next_row() override;
    void decode_row(DecodedRow& row, RowBatch& batch) override;
    bool read_row();
    void find_tick();
    [[noreturn]] void fail_file(const std::string& problem) const;
    void read_tick(const UntypedView& cell);
    [[nodiscard]] const ActionPlan& action_of_row();
    [[nodiscard]] const ActionPlan& action_named(std::string_view text);
    [[nodiscard]] std::vector<std::string> find_misspelt_columns(const std::string& path) const;

    const ActionColumns& columns_;
    std::vector<ActionPlan> actions_;
    Part actor_ = entity_in(ActionColumns::actor);
    std::uint64_t ticks_run_;
    std::vector<std::string> warnings_;
    bool has_ticks_ = false;
    bool has_read_any_ = false;

    /// Input that has been read but not decoded yet: the line and error of each bad row, followed
    /// by the result of `read_row`.
    std::deque<std::pair<std::uint64_t, std::exception_ptr>> bad_rows_;
    std::optional<bool> has_row_;
    std::uint64_t tick_ = 0;
    UntypedValue tick_cell_;  // The previous row's tick cell, or its --batch-by cell.
};

}  // namespace takt::frontend
