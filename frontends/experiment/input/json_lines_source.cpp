#include "experiment/input/row_source.hpp"
#include "input/unicode.hpp"

#include <takt/error.hpp>

namespace takt::frontend {
namespace {

class JsonLinesSource final : public RowSource {
public:
    JsonLinesSource(LineReader lines, const std::vector<WantedColumn>& wanted)
        : RowSource{wanted.size()},
          wanted_{wanted},
          lines_{std::move(lines)},
          positions_(wanted.size(), SIZE_MAX) {}

    bool next() override {
        do {
            if (!lines_.next(text_)) {
                return false;
            }
        } while (trimmed(text_).empty());
        try {
            read_row();
        } catch (const Error& error) {
            lines_.fail_row(line(), error.what());
        }
        return true;
    }

    [[nodiscard]] const std::vector<std::string>& names() const override { return keys_; }
    [[nodiscard]] std::uint64_t line() const override { return lines_.number(); }
    [[nodiscard]] const LineReader& lines() const override { return lines_; }

    std::optional<DecimalMark> infer_mark(std::string_view text, bool whole) override {
        return mark_beside_commas(text, whole);
    }

private:
    void read_row() {
        const UntypedValue& row = parser_.parse(trimmed(text_));
        if (row.form != UntypedValue::Form::object) {
            throw Error{"each line of JSON Lines must be one object"};
        }
        if (row.keys != keys_) {
            positions_ = match_columns(wanted_, row.keys);
            keys_ = row.keys;
            ++changes_of_names_;
        }
        for (std::size_t i = 0; i != wanted_.size(); ++i) {
            if (wanted_[i].required && positions_[i] == SIZE_MAX) {
                throw Error{missing_column(wanted_, i, keys_)};
            }
            cells_[i] = positions_[i] == SIZE_MAX
                            ? std::nullopt
                            : std::optional<UntypedView>{row.items[positions_[i]]};
        }
    }

    const std::vector<WantedColumn>& wanted_;
    LineReader lines_;
    std::string_view text_;
    JsonParser parser_;
    std::vector<std::string> keys_;
    std::vector<std::size_t> positions_;
};

}  // namespace

std::unique_ptr<RowSource> read_json_lines(const LineReader& lines,
                                           const std::vector<WantedColumn>& wanted) {
    return std::make_unique<JsonLinesSource>(lines, wanted);
}

}  // namespace takt::frontend
