#pragma once

#include "cli/input/action_batch.hpp"
#include "cli/input/action_columns.hpp"
#include "cli/input/spellings.hpp"

namespace takt::detail {

/// Decodes the rows of an input file into batches. It never sees the world, so it can run ahead on
/// another thread. While it does, others may call only its const functions.
class alignas(128) ActionFile {
public:
    /// Reads the first row. Ticks up to `ticks_run` are past, so their actions are not decoded.
    ActionFile(const std::string& path, const Model& model, const InputLayout& layout,
               std::uint64_t ticks_run);
    ActionFile(const ActionFile&) = delete;
    ActionFile& operator=(const ActionFile&) = delete;
    ~ActionFile() = default;

    /// False if no batch follows. An error goes into the batch, and ends the file.
    bool fill(ActionBatch& batch) noexcept;

    /// A decoder that reads numbers as this file writes them.
    [[nodiscard]] Decoder decoder(std::function<Entity(const std::string&)> find_entity) const;

    [[nodiscard]] bool has_ticks() const { return has_ticks_; }

    /// That there is no row, or that a column which is ignored looks like a slip for `tick`,
    /// `actor` or `action`.
    [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

    /// Each throws `Error`.
    [[noreturn]] void fail(std::uint64_t line, const std::string& problem) const;
    [[noreturn]] void fail(std::uint64_t line, std::size_t column,
                           const std::string& problem) const;

private:
    void add_rows(ActionBatch& batch);
    void advance();
    void read_tick(const DatumView& cell);
    void add_row(ActionBatch& batch);
    void decode_action(ActionBatch::Row& row, ActionBatch& batch);
    [[nodiscard]] const ActionColumns::Action& action_of_row();
    void decode(std::size_t column, ValueRef into, ActionBatch& batch) const;
    void decode_now(std::size_t column, const DatumView& cell, ValueRef into) const;
    void number_names(ActionBatch& batch);
    [[nodiscard]] std::vector<std::string> find_slips() const;
    [[noreturn]] void fail_at(std::size_t column, const std::string& problem) const;

    ActionColumns columns_;
    Descriptor file_;
    std::unique_ptr<RowSource> rows_;
    Decoder decoder_;
    std::uint64_t ticks_run_;
    std::vector<std::string> warnings_;
    bool has_ticks_ = false;
    bool at_end_ = false;
    std::uint64_t tick_ = 0;
    Datum tick_cell_;  // What the row before had as its tick, or to batch by.
    std::vector<std::optional<std::string>> action_cells_;  // How each action was last written.
    Spellings spellings_;
};

}  // namespace takt::detail
