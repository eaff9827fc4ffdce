#include "cli/input/action_reader.hpp"

#include "input/unicode.hpp"
#include "text/words.hpp"

#include <algorithm>

namespace takt::detail {

ActionReader::ActionReader(const std::string& path, const Model& model, const InputLayout& layout,
                           Simulation& sim)
    : sim_{sim},
      names_{sim},
      columns_{model, layout},
      file_{Descriptor::open_to_read(path)},
      rows_{read_rows(file_, columns_.wanted)},
      decoder_{layout.decimal_mark,
               [this](std::string_view text, bool whole) { return rows_->infer_mark(text, whole); },
               [this](const std::string& name) { return names_.find(name); }} {
    advance();
}

void ActionReader::advance() {
    at_end_ = !rows_->next();
    if (at_end_) {
        return;
    }
    const bool has_tick = rows_->cell(ActionColumns::tick) != nullptr;
    if (tick_ == 0) {
        has_ticks_ = has_tick;
        tick_ = has_tick ? 0 : sim_.world().tick();
    }
    if (has_tick != has_ticks_) {
        fail_at(ActionColumns::tick, "either every row has a tick or none has");
    }
    if (has_tick && columns_.batch) {
        fail_at(ActionColumns::tick, "the file gives its own ticks, so leave out --batch-by");
    }
    if (has_tick) {
        read_tick();
    } else if (!columns_.batch) {
        ++tick_;
    } else {
        const DatumView& cell = *rows_->cell(*columns_.batch);
        const std::string_view batch = trimmed(cell.text);
        if (batch.empty()) {
            fail_at(*columns_.batch, "there is no number or text here to batch by");
        }
        if (batch != batch_) {
            batch_ = batch;
            ++tick_;
        }
    }
}

void ActionReader::read_tick() {
    std::int64_t tick = 0;
    decode(ActionColumns::tick, {info_of<std::int64_t>(), &tick});
    if (tick < 1) {
        fail_at(ActionColumns::tick, "ticks count from 1, and this is " + std::to_string(tick));
    }
    if (static_cast<std::uint64_t>(tick) < tick_) {
        fail_at(ActionColumns::tick, "tick " + std::to_string(tick) + " comes after tick " +
                                         std::to_string(tick_) + ": sort the rows by tick");
    }
    tick_ = static_cast<std::uint64_t>(tick);
}

void ActionReader::submit() {
    const ActionColumns::Action& kind = action_of_row();
    Entity actor;
    if (const DatumView* cell = rows_->cell(ActionColumns::actor);
        cell != nullptr && !is_blank(*cell)) {
        decode(ActionColumns::actor, {info_of<Entity>(), &actor});
    }
    Value action{kind.type};
    for (std::size_t i = 0; i != kind.fields.size(); ++i) {
        decode(kind.fields[i], action.edit().at(i));
    }
    sim_.submit(actor, action);
    advance();
}

const ActionColumns::Action& ActionReader::action_of_row() const {
    const DatumView* cell = rows_->cell(ActionColumns::action);
    if (columns_.actions.size() == 1 && (cell == nullptr || is_blank(*cell))) {
        return columns_.actions.front();
    }
    const std::string name = folded(cell->text);
    std::vector<std::string> names;
    for (const ActionColumns::Action& each : columns_.actions) {
        if (folded(each.type.name()) == name) {
            return each;
        }
        names.push_back(each.type.name());
    }
    fail_at(ActionColumns::action,
            "there is no action " + in_quotes(cell->text) + ": " + nearest_of(cell->text, names));
}

void ActionReader::decode(std::size_t column, ValueRef into) const {
    const DatumView* cell = rows_->cell(column);
    if (cell == nullptr && info_of(into).kind == Kind::optional) {
        into.resize(0);
        return;
    }
    if (cell == nullptr) {
        fail(missing_column(columns_.wanted, column, rows_->names()));
    }
    try {
        decoder_.decode(*cell, into);
    } catch (const Error& error) {
        fail_at(column, error.what());
    }
}

void ActionReader::fail_at(std::size_t column, const std::string& problem) const {
    fail("column " + in_quotes(columns_.wanted[column].column) + ": " + problem);
}

std::vector<std::string> ActionReader::warnings() const {
    if (at_end_) {
        return {file_.name() + ": the file holds no actions"};
    }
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

}  // namespace takt::detail
