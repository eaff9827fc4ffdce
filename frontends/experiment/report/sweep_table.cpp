#include "experiment/report/sweep_table.hpp"

#include "experiment/input/row_source.hpp"
#include "experiment/output/csv_cell.hpp"
#include "experiment/report/sections.hpp"
#include "experiment/sweep/sweep_row.hpp"
#include "input/unicode.hpp"

#include <takt/text.hpp>

#include <boost/math/distributions/students_t.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>

namespace takt::frontend {
namespace {

/// State that is carried from one file to the next, and discarded once all have been read.
struct Seen {
    struct Cells {
        bool has_number = false;
        std::string text;  ///< A cell that is not a number, if there was any.
    };

    /// For each parameter, the index of each of its values.
    std::vector<boost::unordered_flat_map<std::string, std::size_t>> positions;
    /// The hash of each run, by grid point and seed.
    std::map<std::pair<std::vector<std::size_t>, std::string>, std::string> hashes;
    std::vector<Cells> metrics;
    std::string experiment{};
};

class SweepReader {
public:
    SweepReader(const platform::File& file, SweepTable& table, Seen& seen)
        : table_{table},
          seen_{seen},
          file_{file},
          decoder_{
              {},
              [this](std::string_view text, bool whole) { return rows_->infer_mark(text, whole); },
              {}} {}

    void read(const std::vector<Model>& models) {
        find_columns(models);
        rows_ = read_csv(LineReader{file_}, wanted_);
        while (next_row()) {
            if (rows_->cell(experiment) != nullptr && text(experiment).size() < experiment_length) {
                ++table_.cut_off;
            } else {
                add_row();
            }
        }
    }

private:
    // The file of a sweep that was killed can end inside a quoted cell.
    bool next_row() {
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
            ++table_.cut_off;
            return false;
        }
    }

    enum Column : std::size_t {
        seed,
        hash,
        model,
        experiment,
        error,
        rejected,
        reasons,
        first_parameter
    };

    [[noreturn]] void fail(const std::string& problem) const {
        rows_->lines().fail(rows_->line(), problem);
    }

    [[nodiscard]] std::string text(std::size_t column) const {
        const UntypedView* cell = rows_->cell(column);
        return cell == nullptr ? "" : unescaped_text(trimmed(cell->text));
    }

    // The model decides which columns are parameters and which are metrics, in any order. Without
    // the model, the parameters are the columns before the hash.
    void find_columns(const std::vector<Model>& models) {
        for (const char* name :
             {"seed", "hash", "model", "experiment", "error", "rejected", "reasons"}) {
            wanted_.push_back({name, name, false, false, wanted_.size() <= hash});
        }
        rows_ = read_csv(LineReader{file_}, wanted_);
        if (rows_->cell(seed) == nullptr || rows_->cell(hash) == nullptr) {
            throw Error{file_.name() +
                        " is neither a replay nor a sweep: it has no columns "
                        "\"seed\" and \"hash\""};
        }
        const std::string name = rows_->next() ? text(model) : "";
        std::array<std::vector<std::string>, 2> kinds = sort_columns(model_named(models, name));
        if (table_.runs == 0) {
            table_.model = name;
            table_.parameters.clear();
            for (const std::string& parameter : kinds[0]) {
                table_.parameters.push_back({parameter});
            }
            table_.metrics = kinds[1];
            table_.has_rejections = rows_->cell(rejected) != nullptr;
            seen_ = {decltype(Seen::positions)(kinds[0].size()),
                     {},
                     decltype(Seen::metrics)(kinds[1].size())};
        } else if (!std::ranges::is_permutation(kinds[0], names_of(table_.parameters)) ||
                   !std::ranges::is_permutation(kinds[1], table_.metrics)) {
            throw Error{file_.name() + ": its columns are not those of the files before it"};
        }
        rows_.reset();
        for (const auto& names : {names_of(table_.parameters), table_.metrics}) {
            for (const std::string& column : names) {
                wanted_.push_back({"", column, true, true, false, false});
            }
        }
    }

    [[nodiscard]] std::array<std::vector<std::string>, 2> sort_columns(const Model* known) const {
        std::array<std::vector<std::string>, 2> kinds;
        bool past_hash = false;
        for (const std::string& name : rows_->names()) {
            const auto is_it = [&](const std::string& other) {
                return folded(other) == folded(name);
            };
            past_hash = past_hash || is_it("hash");
            if (name.empty() || is_it("seed") || is_it("hash") ||
                std::ranges::any_of(closing_columns, is_it)) {
                continue;
            }
            const bool is_parameter =
                known != nullptr && known->defaults() &&
                std::ranges::any_of(names_of(known->defaults().type().fields()), is_it);
            const bool is_metric =
                known != nullptr && std::ranges::any_of(known->metric_names(), is_it);
            kinds[!is_parameter && (is_metric || past_hash) ? 1 : 0].push_back(name);
        }
        return kinds;
    }

    template <class Read>
    void in_column(std::size_t column, Read read_cell) const {
        try {
            read_cell(*rows_->cell(column));
        } catch (const Error& problem) {
            fail("column " + in_quotes(wanted_[column].column) + ": " + problem.what());
        }
    }

    /// Returns nullopt if the cell is not a number.
    [[nodiscard]] std::optional<double> number(std::size_t column) const {
        const std::string cell_text = text(column);
        if (const WrittenNumber written{cell_text};
            !written.follows(DecimalMark::point) && !written.follows(DecimalMark::comma)) {
            return std::nullopt;
        }
        double value = 0;
        in_column(column, [&](const UntypedView& cell) {
            decoder_.decode(cell, {type_of<double>(), &value});
        });
        return value;
    }

    std::size_t position_of_value(std::size_t parameter) {
        SweepTable::Parameter& known = table_.parameters[parameter];
        const std::string value = text(first_parameter + parameter);
        const auto [entry, fresh] = seen_.positions[parameter].emplace(value, known.values.size());
        if (fresh) {
            known.values.push_back(value);
            known.numbers.push_back(number(first_parameter + parameter).value_or(std::nan("")));
        }
        return entry->second;
    }

    void add_row() {
        constexpr std::size_t most_failures_listed = 20;
        if (!text(model).empty() && text(model) != table_.model) {
            fail("this row is of model " + in_quotes(text(model)) + ", not " +
                 in_quotes(table_.model));
        }
        seen_.experiment = seen_.experiment.empty() ? text(experiment) : seen_.experiment;
        if (!text(experiment).empty() && text(experiment) != seen_.experiment) {
            fail(
                "this row is of another program, --ticks or --from than those before it: to mix "
                "them, delete the "
                "column \"experiment\"");
        }
        std::vector<std::size_t> at;
        std::vector<std::string> named;
        for (std::size_t i = 0; i != table_.parameters.size(); ++i) {
            at.push_back(position_of_value(i));
            named.push_back(table_.parameters[i].name + '=' + text(first_parameter + i));
        }
        if (const auto [first, fresh] = seen_.hashes.emplace(std::pair{at, text(seed)}, text(hash));
            !fresh) {
            if (first->second != text(hash)) {
                fail("an earlier row has this seed and these parameters, but another hash");
            }
            return;
        }
        ++table_.runs;
        if (text(error).empty()) {
            add_metrics(table_.points[at]);
            add_rejections();
        } else if (++table_.failed <= most_failures_listed) {
            table_.first_failures.push_back({text(seed), join(named), text(error)});
        }
    }

    void add_metrics(SweepTable::Point& point) {
        ++point.runs;
        point.metrics.resize(table_.metrics.size());
        for (std::size_t i = 0; i != point.metrics.size(); ++i) {
            const std::size_t column = first_parameter + table_.parameters.size() + i;
            const std::string word = ascii_lower(text(column));
            if (word.empty() || word == "na" || word == "nan" || word == "inf" || word == "-inf") {
                continue;
            }
            const std::optional<double> value = word == "true"    ? 1
                                                : word == "false" ? 0
                                                                  : number(column);
            Seen::Cells& cells = seen_.metrics[i];
            cells.has_number = cells.has_number || value;
            cells.text = value ? cells.text : text(column);
            if (cells.has_number && !cells.text.empty()) {
                fail("column " + in_quotes(table_.metrics[i]) +
                     " holds both numbers and text, such as " + in_quotes(cells.text));
            }
            if (value) {
                point.metrics[i].add(*value);
            }
        }
    }

    void add_rejections() {
        const auto count_in = [&](const UntypedView& untyped) {
            std::uint64_t count = 0;
            decoder_.decode(untyped, {type_of<std::uint64_t>(), &count});
            return count;
        };
        if (!text(rejected).empty()) {
            in_column(rejected,
                      [&](const UntypedView& cell) { table_.rejected += count_in(cell); });
        }
        if (!text(reasons).empty()) {
            in_column(reasons, [&](const UntypedView& cell) {
                const UntypedValue counts = parse_json(cell.text);
                for (std::size_t i = 0; i != counts.keys.size(); ++i) {
                    table_.reasons.add(counts.keys[i], count_in(counts.items[i]));
                }
            });
        }
    }

    SweepTable& table_;
    Seen& seen_;
    const platform::File& file_;
    std::vector<WantedColumn> wanted_;  ///< `Column`'s columns, then parameters, then metrics.
    std::unique_ptr<RowSource> rows_;
    Decoder decoder_;
};

}  // namespace

void Sample::add(double value) {
    const double step = value - mean_;
    mean_ += step / static_cast<double>(++size_);
    squares_ += step * (value - mean_);
}

double Sample::mean() const {
    return size_ == 0 ? std::nan("") : mean_;
}

std::optional<double> Sample::margin() const {
    if (size_ < 2) {
        return std::nullopt;
    }
    const auto count = static_cast<double>(size_);
    // With its default promotion to long double, Boost.Math throws before main under Valgrind.
    using InDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
    return quantile(boost::math::students_t_distribution<double, InDouble>{count - 1}, 0.975) *
           std::sqrt(squares_ / (count - 1) / count);
}

SweepTable::SweepTable(const std::vector<Model>& models, const std::vector<platform::File>& files) {
    Seen seen;
    for (const platform::File& file : files) {
        SweepReader{file, *this, seen}.read(models);
    }
    if (runs == 0) {
        throw Error{files.front().name() + ": there are no runs to report"};
    }
}

}  // namespace takt::frontend
