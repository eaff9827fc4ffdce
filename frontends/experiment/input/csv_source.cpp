#include "experiment/input/csv_header.hpp"
#include "input/currency.hpp"
#include "input/unicode.hpp"

#include <takt/error.hpp>
#include <takt/text.hpp>

#include <mutex>

namespace takt::frontend {
namespace {

/// A cheap filter that is false for most plain numbers.
bool may_have_currency(std::string_view cell) {
    return !cell.empty() && !(is_digit(cell.back()) && is_digit(cell.front()));
}

class CsvSource final : public RowSource {
public:
    CsvSource(const LineReader& lines, const std::vector<WantedColumn>& wanted)
        : RowSource{wanted.size()}, records_{find_header(lines, wanted)}, body_{records_} {
        records_.next();
        for (const std::string_view name : records_.cells()) {
            names_.emplace_back(trimmed(name));
        }
        while (!names_.empty() && names_.back().empty()) {
            names_.pop_back();
        }
        std::vector<std::size_t> positions;
        try {
            positions = match_columns(wanted, names_);
        } catch (const Error& error) {
            fail(error.what());
        }
        for (std::size_t i = 0; i != wanted.size(); ++i) {
            if (wanted[i].required && positions[i] == SIZE_MAX && !names_.empty()) {
                fail(missing_column(wanted, i, names_));
            }
            if (positions[i] != SIZE_MAX) {
                present_.push_back({positions[i], &cells_[i].emplace(), wanted[i].numeric,
                                    wanted[i].numeric && wanted[i].takes_currency});
            }
        }
    }

    bool next() override {
        if (!records_.next()) {
            return false;
        }
        const std::span<const std::string_view> cells = records_.cells();
        // A separator inside an unquoted cell shifts the later cells, which must be reported.
        for (std::size_t i = names_.size(); i < cells.size(); ++i) {
            if (!trimmed(cells[i]).empty()) {
                lines().fail_row(line(), "column " + std::to_string(i + 1) + ": " +
                                             in_quotes(cells[i]) + " lies past the header's " +
                                             std::to_string(names_.size()) +
                                             " columns: put quotes around a cell that holds " +
                                             in_quotes(std::string(1, records_.separator())));
            }
        }
        for (FoundColumn& column : present_) {
            column.cell->text = column.position < cells.size() ? cells[column.position] : "";
            if (column.takes_currency && may_have_currency(column.cell->text)) [[unlikely]] {
                strip_currency(column);
            }
        }
        return true;
    }

    [[nodiscard]] const std::vector<std::string>& names() const override { return names_; }
    [[nodiscard]] std::uint64_t line() const override { return records_.line(); }
    [[nodiscard]] const LineReader& lines() const override { return records_.lines(); }

    std::optional<DecimalMark> infer_mark(std::string_view text, bool whole) override {
        const std::lock_guard lock{survey_mutex_};
        if (!std::exchange(surveyed_, true)) {
            survey();
        }
        if (saw_point_ != saw_comma_) {
            return saw_point_ ? DecimalMark::point : DecimalMark::comma;
        }
        return !saw_point_ && body_.separator() == ',' ? mark_beside_commas(text, whole)
                                                       : std::nullopt;
    }

private:
    /// A wanted column that the file has.
    struct FoundColumn {
        std::size_t position;
        UntypedView* cell;
        bool numeric;
        bool takes_currency;
        CurrencyAmount amount{};  ///< The last amount that had a currency.
    };

    void strip_currency(FoundColumn& column) const {
        std::optional<CurrencyAmount> amount = split_currency(column.cell->text);
        if (!amount) {
            return;
        }
        if (!column.amount.currency.empty() && amount->currency != column.amount.currency) {
            lines().fail_row(line(), "column " + in_quotes(names_[column.position]) + ": " +
                                         in_quotes(column.cell->text) +
                                         " is in another currency than the earlier rows' " +
                                         column.amount.currency + ": convert them to one");
        }
        column.amount = std::move(*amount);
        column.cell->text = column.amount.number;
    }

    [[noreturn]] void fail(const std::string& problem) const { lines().fail(line(), problem); }

    /// Ignores broken records, which are reported with their own line when the run reaches them.
    bool next_to_survey() {
        for (;;) {
            try {
                return body_.next();
            } catch (const BadRow&) {
                continue;
            } catch (const Error&) {
                return false;
            }
        }
    }

    /// Makes a separate pass over the whole file, looking for numbers that reveal its decimal mark.
    void survey() {
        next_to_survey();  // The header.
        while (next_to_survey()) {
            const std::span<const std::string_view> cells = body_.cells();
            for (const FoundColumn& column : present_) {
                if (column.numeric && column.position < cells.size()) {
                    const std::string_view cell = cells[column.position];
                    const auto amount = column.takes_currency ? split_currency(cell) : std::nullopt;
                    const auto evidence = WrittenNumber{amount ? amount->number : cell}.evidence();
                    saw_point_ = saw_point_ || evidence == DecimalMark::point;
                    saw_comma_ = saw_comma_ || evidence == DecimalMark::comma;
                }
            }
        }
    }

    CsvReader records_;
    std::vector<std::string> names_;
    std::vector<FoundColumn> present_;

    std::mutex survey_mutex_;  // Guards all the members below.
    CsvReader body_;           // Stays at the header until `survey` runs.
    bool surveyed_ = false;
    bool saw_point_ = false;
    bool saw_comma_ = false;
};

}  // namespace

std::unique_ptr<RowSource> read_csv(const LineReader& lines,
                                    const std::vector<WantedColumn>& wanted) {
    return std::make_unique<CsvSource>(lines, wanted);
}

}  // namespace takt::frontend
