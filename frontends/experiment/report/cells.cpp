#include "experiment/report/cells.hpp"

#include "experiment/output/csv_cell.hpp"
#include "input/unicode.hpp"

#include <takt/text.hpp>

#include <cmath>

namespace takt::frontend {

Cells::Cells(const platform::File& file, const std::vector<std::string>& columns,
             std::size_t expected)
    : file_{file},
      decoder_{{},
               [this](std::string_view cell, bool whole) { return rows_->infer_mark(cell, whole); },
               {}} {
    for (const std::string& name : columns) {
        wanted_.push_back({name, name, false, false, wanted_.size() < expected});
    }
    rows_ = read_csv(LineReader{file_}, wanted_);
}

void Cells::add_columns(const std::vector<std::string>& columns) {
    rows_.reset();
    for (const std::string& column : columns) {
        wanted_.push_back({"", column, true, true, false, false});
    }
    rows_ = read_csv(LineReader{file_}, wanted_);
    ends_in_quotes_ = false;
}

// The file of a sweep that was killed can end inside a quoted cell.
bool Cells::next() {
    try {
        return rows_->next();
    } catch (const Error&) {
        LineReader ahead = rows_->lines();
        std::string_view line;
        char last = 0;
        if (ahead.number() != rows_->line() || ahead.next(line) ||
            file_.read_at(file_.size() - 1, &last, 1) != 1 || last == '\n') {
            throw;
        }
        ends_in_quotes_ = true;
        return false;
    }
}

void Cells::fail(const std::string& problem) const {
    rows_->lines().fail(rows_->line(), problem);
}

std::string Cells::text(std::size_t column) const {
    return has(column) ? unescaped_text(trimmed(rows_->cell(column)->text)) : "";
}

template <class Read>
auto Cells::in_column(std::size_t column, Read read) const {
    try {
        return read(*rows_->cell(column));
    } catch (const Error& problem) {
        fail("column " + in_quotes(wanted_[column].column) + ": " + problem.what());
    }
}

template <class T>
T Cells::decoded(const UntypedView& cell) const {
    T value = 0;
    decoder_.decode(cell, {type_of<T>(), &value});
    return value;
}

std::optional<double> Cells::number(std::size_t column) const {
    const std::string cell_text = text(column);
    if (const WrittenNumber written{cell_text};
        !written.follows(DecimalMark::point) && !written.follows(DecimalMark::comma)) {
        return std::nullopt;
    }
    return in_column(column, [&](const UntypedView& cell) { return decoded<double>(cell); });
}

double Cells::metric(std::size_t column, Seen& seen) const {
    const std::string word = ascii_lower(text(column));
    if (word.empty() || word == "na" || word == "nan" || word == "inf" || word == "-inf") {
        return std::nan("");
    }
    const std::optional<double> value = word == "true" ? 1 : word == "false" ? 0 : number(column);
    seen.has_number = seen.has_number || value;
    seen.text = value ? seen.text : text(column);
    if (seen.has_number && !seen.text.empty()) {
        fail("column " + in_quotes(wanted_[column].column) +
             " holds both numbers and text, such as " + in_quotes(seen.text));
    }
    return value.value_or(std::nan(""));
}

std::uint64_t Cells::count(std::size_t column) const {
    return in_column(column, [&](const UntypedView& cell) { return decoded<std::uint64_t>(cell); });
}

std::vector<std::pair<std::string, std::uint64_t>> Cells::counts(std::size_t column) const {
    return in_column(column, [&](const UntypedView& cell) {
        const UntypedValue object = parse_json(cell.text);
        std::vector<std::pair<std::string, std::uint64_t>> all;
        for (std::size_t i = 0; i != object.keys.size(); ++i) {
            all.emplace_back(object.keys[i], decoded<std::uint64_t>(object.items[i]));
        }
        return all;
    });
}

}  // namespace takt::frontend
