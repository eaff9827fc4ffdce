#include "experiment/input/action_decoder.hpp"

#include <takt/text.hpp>

#include <algorithm>

namespace takt::frontend {

ActionDecoder::ActionDecoder(const platform::File& file, const ActionColumns& columns,
                             const InputFile& layout, std::optional<DecimalMark> mark,
                             std::uint64_t ticks_run)
    : BatchDecoder{file, columns.wanted, mark}, columns_{columns}, ticks_run_{ticks_run} {
    for (const ActionColumns::Action& action : columns.actions) {
        ActionPlan& known = actions_.emplace_back(ActionPlan{
            Value{action.type}, action.type.kind() == Kind::record || action.fields.empty()});
        for (std::size_t i = 0; action.type.kind() == Kind::record && i != action.fields.size();
             ++i) {
            known.fields.emplace_back(action.fields[i], known.fresh, known.fresh.at(i));
        }
    }
    skips_bad_rows = layout.skips_bad_rows;
    has_row_ = read_row();
    warnings_ = *has_row_ || !bad_rows_.empty()
                    ? find_misspelt_columns(file.name())
                    : std::vector{file.name() + ": the file holds no actions"};
}

/// Advances to the next row whose tick can be read. Returns false at the end of the file.
inline bool ActionDecoder::read_row() {
    for (;;) {
        try {
            if (!rows().next()) {
                return false;
            }
            if (!std::exchange(has_read_any_, true)) [[unlikely]] {
                has_ticks_ = rows().cell(ActionColumns::tick) != nullptr;
                tick_ = has_ticks_ ? 0 : ticks_run_;
            }
            find_tick();
            return true;
        } catch (const BadRow&) {
            if (!skips_bad_rows) {
                throw;
            }
            bad_rows_.emplace_back(rows().line(), std::current_exception());
        }
    }
}

bool ActionDecoder::next_row() {
    const bool has_row = has_row_ ? *has_row_ : read_row();
    has_row_ = bad_rows_.empty() ? std::nullopt : std::optional{has_row};
    return has_row || !bad_rows_.empty();
}

void ActionDecoder::find_tick() {
    const UntypedView* tick = rows().cell(ActionColumns::tick);
    if ((tick != nullptr) != has_ticks_) {
        fail_at(ActionColumns::tick, "either every row has a tick or none has");
    }
    if (has_ticks_ && columns_.batch) {
        fail_file("the file gives its own ticks, so leave out --batch-by");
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

void ActionDecoder::read_tick(const UntypedView& cell) {
    std::int64_t tick = 0;
    decode_now(ActionColumns::tick, cell, {type_of<std::int64_t>(), &tick});
    if (tick < 1) {
        fail_at(ActionColumns::tick, "ticks count from 1, and this is " + std::to_string(tick));
    }
    if (static_cast<std::uint64_t>(tick) < tick_) {
        fail_file("tick " + std::to_string(tick) + " comes after tick " + std::to_string(tick_) +
                  ": sort the rows by tick");
    }
    tick_ = static_cast<std::uint64_t>(tick);
    tick_cell_.form = cell.form;
    tick_cell_.text = cell.text;
}

/// Throws for an error in the tick column that skipping a row would not fix.
void ActionDecoder::fail_file(const std::string& problem) const {
    rows().lines().fail(
        rows().line(),
        "column " + in_quotes(columns_.wanted[ActionColumns::tick].column) + ": " + problem);
}

void ActionDecoder::decode_row(DecodedRow& row, RowBatch& batch) {
    row.tick = tick_;
    if (!bad_rows_.empty()) [[unlikely]] {
        // A bad row takes the tick of the next good row or, if there is none, of the last.
        row.tick = std::max(tick_, has_ticks_ ? 1 : ticks_run_ + 1);
        const auto [line, error] = bad_rows_.front();
        bad_rows_.pop_front();
        row.line = line;
        std::rethrow_exception(error);
    }
    if (tick_ <= ticks_run_) {
        return;
    }
    const ActionPlan& kind = action_of_row();
    if (const UntypedView* cell = rows().cell(actor_.column); cell != nullptr && !is_blank(*cell)) {
        decode(*cell, actor_, &row.entity, batch);
    }

    if (!kind.is_readable) {
        fail(row.line, kind.fresh.type().name() + " is not a struct, so a row cannot give it");
    }
    const ValueRef added =
        batch.add_value(static_cast<std::size_t>(&kind - actions_.data()), kind.fresh);
    void* const action = added.data();
    row.value = added;
    for (const Part& field : kind.fields) {
        if (const UntypedView* cell = rows().cell(field.column)) {
            decode(*cell, field, action, batch);
        } else if (field.type.kind() == Kind::optional) {
            ValueRef{field.type, field.within(action)}.resize(0);
        } else {
            fail(row.line, missing_column(columns_.wanted, field.column, rows().names()));
        }
    }
}

inline const ActionDecoder::ActionPlan& ActionDecoder::action_of_row() {
    const UntypedView* cell = rows().cell(ActionColumns::action);
    if (cell == nullptr || (actions_.size() == 1 && is_blank(*cell))) {
        return actions_.front();  // With several action types, the column is required.
    }
    const auto found = std::ranges::find_if(
        actions_, [&](const ActionPlan& each) { return each.spelling == cell->text; });
    return found != actions_.end() ? *found : action_named(cell->text);
}

const ActionDecoder::ActionPlan& ActionDecoder::action_named(std::string_view text) {
    const std::string name = folded(text);
    std::vector<std::string> names;
    for (ActionPlan& each : actions_) {
        if (folded(names.emplace_back(each.fresh.type().name())) == name) {
            each.spelling = text;
            return each;
        }
    }
    fail_at(ActionColumns::action,
            "there is no action " + in_quotes(text) + ": " + nearest_of(text, names));
}

std::vector<std::string> ActionDecoder::find_misspelt_columns(const std::string& path) const {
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

}  // namespace takt::frontend
