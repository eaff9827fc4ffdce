#include "cli/input/action_decoder.hpp"

#include "text/words.hpp"
#include "types/children.hpp"

#include <algorithm>

namespace takt::detail {

ActionDecoder::ActionDecoder(const Descriptor& file, const ActionColumns& columns,
                             std::optional<DecimalMark> mark, std::uint64_t ticks_run)
    : BatchDecoder{file, columns.wanted, mark}, columns_{columns}, ticks_run_{ticks_run} {
    for (const ActionColumns::Action& action : columns.actions) {
        actions_.push_back({Value{action.type}});
    }
    const bool has_rows = rows().next();
    had_first_row_ = has_rows;
    if (!has_rows) {
        warnings_ = {file.name() + ": the file holds no actions"};
        return;
    }
    has_ticks_ = rows().cell(ActionColumns::tick) != nullptr;
    tick_ = has_ticks_ ? 0 : ticks_run;
    find_tick();
    warnings_ = find_slips(file.name());
}

bool ActionDecoder::next_row() {
    if (const std::optional<bool> first = std::exchange(had_first_row_, std::nullopt)) {
        return *first;
    }
    if (!rows().next()) {
        return false;
    }
    find_tick();
    return true;
}

void ActionDecoder::find_tick() {
    const DatumView* tick = rows().cell(ActionColumns::tick);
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
        const std::string_view batch = trimmed(rows().cell(*columns_.batch)->text);
        if (batch.empty()) {
            fail_at(*columns_.batch, "there is no number or text here to batch by");
        }
        if (batch != tick_cell_.text) {
            tick_cell_.text = batch;
            ++tick_;
        }
    }
}

void ActionDecoder::read_tick(const DatumView& cell) {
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

void ActionDecoder::decode_row(DecodedRow& row, RowBatch& batch) {
    row.tick = tick_;
    if (tick_ <= ticks_run_) {
        return;
    }
    const std::size_t kind = action_of_row();
    if (const DatumView* cell = rows().cell(ActionColumns::actor);
        cell != nullptr && !is_blank(*cell)) {
        decode(ActionColumns::actor, *cell, {info_of<Entity>(), &row.entity}, batch);
    }
    const TypeInfo& type = info_of(actions_[kind].fresh);
    const ValueRef action{type, batch.values.copy(type, actions_[kind].fresh.data())};
    row.value = action;
    std::size_t position = 0;
    for (const std::size_t column : columns_.actions[kind].fields) {
        const ValueRef field =
            type.kind == Kind::record
                ? ValueRef{*type.members[position].type, child_of(type, action.data(), position)}
                : action.at(position);
        ++position;
        if (const DatumView* cell = rows().cell(column)) {
            decode(column, *cell, field, batch);
        } else if (info_of(field).kind == Kind::optional) {
            field.resize(0);
        } else {
            fail(row.line, missing_column(columns_.wanted, column, rows().names()));
        }
    }
}

std::size_t ActionDecoder::action_of_row() {
    const DatumView* cell = rows().cell(ActionColumns::action);
    if (actions_.size() == 1 && (cell == nullptr || is_blank(*cell))) {
        return 0;
    }
    for (std::size_t i = 0; i != actions_.size(); ++i) {
        if (actions_[i].spelling == cell->text) {
            return i;
        }
    }
    const std::string name = folded(cell->text);
    std::vector<std::string> names;
    for (std::size_t i = 0; i != actions_.size(); ++i) {
        if (folded(names.emplace_back(columns_.actions[i].type.name())) == name) {
            actions_[i].spelling = cell->text;
            return i;
        }
    }
    fail_at(ActionColumns::action,
            "there is no action " + in_quotes(cell->text) + ": " + nearest_of(cell->text, names));
}

std::vector<std::string> ActionDecoder::find_slips(const std::string& path) const {
    std::vector<std::string> found;
    for (const std::size_t column :
         {ActionColumns::tick, ActionColumns::actor, ActionColumns::action}) {
        if (rows().cell(column) != nullptr) {
            continue;
        }
        const std::string& field = columns_.wanted[column].field;
        for (const std::string& name : rows().names()) {
            const auto is_used = [&](const WantedColumn& each) {
                return folded(each.column) == folded(name);
            };
            if (edit_distance(name, field) == 1 && std::ranges::none_of(columns_.wanted, is_used)) {
                found.push_back(path + ": column " + in_quotes(name) +
                                " is ignored: if it is the " + field + ", give --map " + field +
                                '=' + name);
            }
        }
    }
    return found;
}

}  // namespace takt::detail
