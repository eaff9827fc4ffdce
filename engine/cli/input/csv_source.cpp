#include "cli/input/csv_header.hpp"
#include "input/unicode.hpp"
#include "text/words.hpp"

#include <takt/error.hpp>

namespace takt::detail {
namespace {

class CsvSource final : public RowSource {
public:
    CsvSource(const LineReader& lines, const std::vector<WantedColumn>& wanted)
        : wanted_{wanted},
          records_{find_header(lines, wanted)},
          body_{records_},
          row_(wanted.size()) {
        for (const std::string& name : records_.cells()) {
            names_.emplace_back(trimmed(name));
        }
        while (!names_.empty() && names_.back().empty()) {
            names_.pop_back();
        }
        try {
            positions_ = match_columns(wanted, names_);
        } catch (const Error& error) {
            fail(error.what());
        }
        for (std::size_t i = 0; i != wanted.size(); ++i) {
            if (wanted[i].required && positions_[i] == SIZE_MAX && !names_.empty()) {
                fail(missing_column(wanted, i, names_));
            }
        }
    }

    bool next() override {
        if (!records_.next()) {
            return false;
        }
        const std::span<const std::string> cells = records_.cells();
        // A separator inside an unquoted cell shifts those after it, which must not pass unseen.
        for (std::size_t i = names_.size(); i < cells.size(); ++i) {
            if (!trimmed(cells[i]).empty()) {
                fail("column " + std::to_string(i + 1) + ": " + in_quotes(cells[i]) +
                     " lies past the header's " + std::to_string(names_.size()) +
                     " columns: put quotes around a cell that holds " +
                     in_quotes(std::string(1, records_.separator())));
            }
        }
        for (std::size_t i = 0; i != row_.size(); ++i) {
            row_[i].text =
                positions_[i] < cells.size() ? std::string_view{cells[positions_[i]]} : "";
        }
        return true;
    }

    [[nodiscard]] const Datum* cell(std::size_t wanted) const override {
        return positions_[wanted] == SIZE_MAX ? nullptr : &row_[wanted];
    }
    [[nodiscard]] const std::vector<std::string>& names() const override { return names_; }
    [[nodiscard]] std::uint64_t line() const override { return records_.line(); }
    [[nodiscard]] const LineReader& lines() const override { return records_.lines(); }

    std::optional<DecimalMark> infer_mark(std::string_view text, bool whole) override {
        if (!std::exchange(surveyed_, true)) {
            survey();
        }
        if (saw_point_ != saw_comma_) {
            return saw_point_ ? DecimalMark::point : DecimalMark::comma;
        }
        return !saw_point_ && records_.separator() == ',' ? mark_beside_commas(text, whole)
                                                          : std::nullopt;
    }

private:
    [[noreturn]] void fail(const std::string& problem) const { lines().fail(line(), problem); }

    /// A broken record ends the survey. It is reported, with its own place, when the run gets
    /// there.
    bool next_to_survey() {
        try {
            return body_.next();
        } catch (const Error&) {
            return false;
        }
    }

    /// Reads the whole file once more, for numbers that show which convention it follows.
    void survey() {
        while (next_to_survey()) {
            for (std::size_t i = 0; i != wanted_.size(); ++i) {
                if (wanted_[i].numeric && positions_[i] < body_.cells().size()) {
                    const auto evidence = read_number(body_.cells()[positions_[i]]).evidence();
                    saw_point_ = saw_point_ || evidence == DecimalMark::point;
                    saw_comma_ = saw_comma_ || evidence == DecimalMark::comma;
                }
            }
        }
    }

    const std::vector<WantedColumn>& wanted_;
    CsvReader records_;
    CsvReader body_;  // Stays at the first row until the survey.
    std::vector<std::string> names_;
    std::vector<std::size_t> positions_;
    std::vector<Datum> row_;
    bool surveyed_ = false;
    bool saw_point_ = false;
    bool saw_comma_ = false;
};

}  // namespace

std::unique_ptr<RowSource> read_csv(const LineReader& lines,
                                    const std::vector<WantedColumn>& wanted) {
    return std::make_unique<CsvSource>(lines, wanted);
}

}  // namespace takt::detail
