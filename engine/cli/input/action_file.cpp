#include "cli/input/action_file.hpp"

#include "text/words.hpp"
#include "types/children.hpp"

#include <algorithm>

namespace takt::detail {
namespace {

/// Puts a cell that may name entities among those that wait for the world.
void put_off(const DatumView& cell, std::size_t column, ValueRef into, ActionBatch& batch) {
    const TypeInfo& type = info_of(into);
    const bool is_optional = type.kind == Kind::optional;
    const auto count = [](std::size_t size) { return static_cast<std::uint32_t>(size); };
    if ((is_optional ? *type.element : type).kind != Kind::entity ||
        cell.form > Datum::Form::number) {
        batch.waiting.push_back(
            {into, count(column), ActionBatch::Waiting::not_a_name, count(batch.others.size())});
        batch.others.push_back(cell.whole != nullptr ? *cell.whole
                                                     : Datum{cell.form, std::string{cell.text}});
        return;
    }
    if (is_optional) {
        into.resize(1);
        into = into.at(0);
    }
    batch.waiting.push_back(
        {into, count(column), 0, count(batch.names.size()), count(cell.text.size())});
    batch.names += cell.text;
}

}  // namespace

ActionFile::ActionFile(const std::string& path, const Model& model, const InputLayout& layout,
                       std::uint64_t ticks_run)
    : columns_{model, layout},
      file_{Descriptor::open_to_read(path)},
      rows_{read_rows(file_, columns_.wanted)},
      decoder_{layout.decimal_mark,
               [&rows = *rows_](std::string_view text, bool whole) {
                   return rows.infer_mark(text, whole);
               },
               {}},
      ticks_run_{ticks_run},
      action_cells_(columns_.actions.size()) {
    advance();
    warnings_ = at_end_ ? std::vector{file_.name() + ": the file holds no actions"} : find_slips();
}

Decoder ActionFile::decoder(std::function<Entity(const std::string&)> find_entity) const {
    return {decoder_.chosen_mark, decoder_.infer_mark, std::move(find_entity)};
}

bool ActionFile::fill(ActionBatch& batch) noexcept {
    batch.clear();
    try {
        batch.rows.reserve(ActionBatch::max_rows);
        add_rows(batch);
        number_names(batch);
    } catch (...) {  // Memory has run out.
        batch.clear();
        batch.end = ActionBatch::End::bad_row;
        batch.error = std::current_exception();
    }
    batch.last_line = rows_->line();
    batch.progress = rows_->lines().progress();
    return batch.end == ActionBatch::End::more;
}

void ActionFile::add_rows(ActionBatch& batch) {
    using End = ActionBatch::End;
    const LineReader& lines = rows_->lines();
    const std::uint64_t limit = lines.bytes_read() + ActionBatch::max_bytes;
    try {
        while (!at_end_ && batch.rows.size() != ActionBatch::max_rows &&
               lines.bytes_read() <= limit) {
            batch.end = End::bad_action;
            add_row(batch);
            batch.end = End::bad_row;
            advance();
        }
        batch.end = at_end_ ? End::file : End::more;
    } catch (const Error&) {
        batch.error = std::current_exception();
        batch.rows.back().end_of_waiting = batch.waiting.size();
    }
}

void ActionFile::advance() {
    at_end_ = !rows_->next();
    if (at_end_) {
        return;
    }
    const DatumView* tick = rows_->cell(ActionColumns::tick);
    if (tick_ == 0) {
        has_ticks_ = tick != nullptr;
        tick_ = has_ticks_ ? 0 : ticks_run_;
    }
    if ((tick != nullptr) != has_ticks_) {
        fail_at(ActionColumns::tick, "either every row has a tick or none has");
    }
    if (has_ticks_ && columns_.batch) {
        fail_at(ActionColumns::tick, "the file gives its own ticks, so leave out --batch-by");
    }
    if (has_ticks_) {
        if (tick_ == 0 || tick->text != tick_cell_.text || tick->form != tick_cell_.form) {
            read_tick(*tick);
        }
    } else if (!columns_.batch) {
        ++tick_;
    } else {
        const std::string_view batch = trimmed(rows_->cell(*columns_.batch)->text);
        if (batch.empty()) {
            fail_at(*columns_.batch, "there is no number or text here to batch by");
        }
        if (batch != tick_cell_.text) {
            tick_cell_.text = batch;
            ++tick_;
        }
    }
}

void ActionFile::read_tick(const DatumView& cell) {
    std::int64_t tick = 0;
    decode_now(ActionColumns::tick, cell, {info_of<std::int64_t>(), &tick});
    if (tick < 1) {
        fail_at(ActionColumns::tick, "ticks count from 1, and this is " + std::to_string(tick));
    }
    if (static_cast<std::uint64_t>(tick) < tick_) {
        fail_at(ActionColumns::tick, "tick " + std::to_string(tick) + " comes after tick " +
                                         std::to_string(tick_) + ": sort the rows by tick");
    }
    tick_ = static_cast<std::uint64_t>(tick);
    tick_cell_.form = cell.form;
    tick_cell_.text = cell.text;
}

void ActionFile::add_row(ActionBatch& batch) {
    ActionBatch::Row& row = batch.rows.emplace_back();
    row.line = rows_->line();
    row.tick = tick_;
    if (tick_ > ticks_run_) {
        decode_action(row, batch);
    }
    row.end_of_waiting = batch.waiting.size();
}

void ActionFile::decode_action(ActionBatch::Row& row, ActionBatch& batch) {
    const ActionColumns::Action& kind = action_of_row();
    if (const DatumView* cell = rows_->cell(ActionColumns::actor);
        cell != nullptr && !is_blank(*cell)) {
        decode(ActionColumns::actor, {info_of<Entity>(), &row.actor}, batch);
    }
    row.action = Value{kind.type};
    const ValueRef action = row.action.edit();
    const TypeInfo& type = info_of(action);
    for (std::size_t i = 0; i != kind.fields.size(); ++i) {
        decode(kind.fields[i],
               type.kind == Kind::record
                   ? ValueRef{*type.members[i].type, child_of(type, action.data(), i)}
                   : action.at(i),
               batch);
    }
}

const ActionColumns::Action& ActionFile::action_of_row() {
    const DatumView* cell = rows_->cell(ActionColumns::action);
    if (columns_.actions.size() == 1 && (cell == nullptr || is_blank(*cell))) {
        return columns_.actions.front();
    }
    for (std::size_t i = 0; i != action_cells_.size(); ++i) {
        if (action_cells_[i] == cell->text) {
            return columns_.actions[i];
        }
    }
    const std::string name = folded(cell->text);
    std::vector<std::string> names;
    for (const ActionColumns::Action& each : columns_.actions) {
        if (folded(each.type.name()) == name) {
            action_cells_[names.size()] = cell->text;
            return each;
        }
        names.push_back(each.type.name());
    }
    fail_at(ActionColumns::action,
            "there is no action " + in_quotes(cell->text) + ": " + nearest_of(cell->text, names));
}

void ActionFile::decode(std::size_t column, ValueRef into, ActionBatch& batch) const {
    const DatumView* cell = rows_->cell(column);
    if (cell == nullptr && info_of(into).kind == Kind::optional) {
        into.resize(0);
    } else if (cell == nullptr) {
        fail(rows_->line(), missing_column(columns_.wanted, column, rows_->names()));
    } else if (info_of(into).has_entity && !is_blank(*cell)) {
        put_off(*cell, column, into, batch);
    } else {
        decode_now(column, *cell, into);
    }
}

void ActionFile::decode_now(std::size_t column, const DatumView& cell, ValueRef into) const {
    try {
        decoder_.decode(cell, into);
    } catch (const Error& error) {
        fail_at(column, error.what());
    }
}

// This is a loop of its own so that the searches can wait for memory together.
void ActionFile::number_names(ActionBatch& batch) {
    constexpr std::size_t spare = std::size_t{1} << 16U;  // For those that are still to be spawned.
    batch.renumbered = spellings_.size() > 2 * batch.entities + spare;
    if (batch.renumbered) {
        spellings_.clear();  // Most of those named have died.
    }
    for (ActionBatch::Waiting& cell : batch.waiting) {
        if (cell.spelling != ActionBatch::Waiting::not_a_name) {
            cell.spelling = spellings_.number_of(batch.name_of(cell));
        }
    }
}

std::vector<std::string> ActionFile::find_slips() const {
    std::vector<std::string> found;
    for (const std::size_t column :
         {ActionColumns::tick, ActionColumns::actor, ActionColumns::action}) {
        if (rows_->cell(column) != nullptr) {
            continue;
        }
        const std::string& field = columns_.wanted[column].field;
        for (const std::string& name : rows_->names()) {
            const auto is_used = [&](const WantedColumn& each) {
                return folded(each.column) == folded(name);
            };
            if (edit_distance(name, field) == 1 && std::ranges::none_of(columns_.wanted, is_used)) {
                found.push_back(file_.name() + ": column " + in_quotes(name) +
                                " is ignored: if it is the " + field + ", give --map " + field +
                                '=' + name);
            }
        }
    }
    return found;
}

void ActionFile::fail(std::uint64_t line, const std::string& problem) const {
    rows_->lines().fail(line, problem);
}

void ActionFile::fail(std::uint64_t line, std::size_t column, const std::string& problem) const {
    fail(line, "column " + in_quotes(columns_.wanted[column].column) + ": " + problem);
}

void ActionFile::fail_at(std::size_t column, const std::string& problem) const {
    fail(rows_->line(), column, problem);
}

}  // namespace takt::detail
