#include "experiment/report/sweep_table.hpp"

#include "experiment/report/cells.hpp"
#include "experiment/report/sections.hpp"
#include "experiment/sweep/sweep_row.hpp"
#include "input/unicode.hpp"

#include <takt/text.hpp>

#include <boost/math/distributions/students_t.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>
#include <numeric>

namespace takt::frontend {
namespace {

/// State that is carried from one file to the next, and discarded once all have been read.
struct Seen {
    /// For each parameter, the index of each of its values.
    std::vector<boost::unordered_flat_map<std::string, std::size_t>> positions;
    /// The hash of each run, by grid point and seed.
    std::map<std::pair<std::vector<std::size_t>, std::string>, std::string> hashes;
    std::vector<Cells::Seen> metrics;
    std::string experiment{};
};

class SweepReader {
public:
    SweepReader(const platform::File& file, SweepTable& table, Seen& seen)
        : table_{table},
          seen_{seen},
          file_{file},
          cells_{file,
                 {"seed", "hash", "model", "experiment", "error", "rejected", "reasons", "accepted",
                  "ticks"},
                 2} {}

    void read(const std::vector<Model>& models) {
        find_columns(models);
        while (cells_.next()) {
            if (cells_.has(experiment) && text(experiment).size() < experiment_length) {
                ++table_.cut_off;
            } else {
                add_row();
            }
        }
        table_.cut_off += cells_.ends_in_quotes() ? 1U : 0U;
    }

private:
    enum Column : std::size_t {
        seed,
        hash,
        model,
        experiment,
        error,
        rejected,
        reasons,
        accepted,
        ticks,
        first_parameter
    };

    [[nodiscard]] std::string text(std::size_t column) const { return cells_.text(column); }

    // The model decides which columns are parameters and which are metrics, in any order. Without
    // the model, the parameters are the columns before the hash.
    void find_columns(const std::vector<Model>& models) {
        if (!cells_.has(seed) || !cells_.has(hash)) {
            throw Error{file_.name() +
                        " is neither a replay, a sweep nor a file of metrics: it has no columns "
                        "\"seed\" and \"hash\", and no column \"tick\""};
        }
        const std::string name = cells_.next() ? text(model) : "";
        std::array<std::vector<std::string>, 2> kinds = sort_columns(model_named(models, name));
        if (table_.runs == 0) {
            table_.model = name;
            table_.parameters.clear();
            for (const std::string& parameter : kinds[0]) {
                table_.parameters.push_back({parameter});
            }
            table_.metrics = kinds[1];
            table_.has_rejections = cells_.has(rejected);
            seen_ = {decltype(Seen::positions)(kinds[0].size()),
                     {},
                     decltype(Seen::metrics)(kinds[1].size())};
        } else if (!std::ranges::is_permutation(kinds[0], names_of(table_.parameters)) ||
                   !std::ranges::is_permutation(kinds[1], table_.metrics)) {
            throw Error{file_.name() + ": its columns are not those of the files before it"};
        }
        cells_.add_columns(names_of(table_.parameters));
        cells_.add_columns(table_.metrics);
    }

    [[nodiscard]] std::array<std::vector<std::string>, 2> sort_columns(const Model* known) const {
        std::array<std::vector<std::string>, 2> kinds;
        bool past_hash = false;
        for (const std::string& name : cells_.names()) {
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

    std::size_t position_of_value(std::size_t parameter) {
        SweepTable::Parameter& known = table_.parameters[parameter];
        const std::string value = text(first_parameter + parameter);
        const auto [entry, fresh] = seen_.positions[parameter].emplace(value, known.values.size());
        if (fresh) {
            known.values.push_back(value);
            known.numbers.push_back(
                cells_.number(first_parameter + parameter).value_or(std::nan("")));
            known.has_text = known.has_text || std::isnan(known.numbers.back());
        }
        return entry->second;
    }

    void add_row() {
        constexpr std::size_t most_failures_listed = 20;
        if (!text(model).empty() && text(model) != table_.model) {
            cells_.fail("this row is of model " + in_quotes(text(model)) + ", not " +
                        in_quotes(table_.model));
        }
        seen_.experiment = seen_.experiment.empty() ? text(experiment) : seen_.experiment;
        if (!text(experiment).empty() && text(experiment) != seen_.experiment) {
            cells_.fail(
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
                cells_.fail("an earlier row has this seed and these parameters, but another hash");
            }
            return;
        }
        ++table_.runs;
        table_.seeds.insert(cells_.count(seed));
        SweepTable::Point& point = table_.points[at];
        point.metrics.resize(table_.metrics.size());
        if (text(error).empty()) {
            add_results(point);
            return;
        }
        ++point.failed;
        if (++table_.failed <= most_failures_listed) {
            table_.first_failures.push_back({text(seed), join(named), text(error)});
        }
    }

    void add_results(SweepTable::Point& point) {
        ++point.runs;
        for (std::size_t i = 0; i != point.metrics.size(); ++i) {
            point.metrics[i].add(
                cells_.metric(first_parameter + table_.parameters.size() + i, seen_.metrics[i]));
        }
        if (!text(ticks).empty()) {
            table_.ticks.insert(cells_.count(ticks));
        }
        if (!text(accepted).empty()) {
            table_.accepted = table_.accepted.value_or(0) + cells_.count(accepted);
        }
        table_.rejected += text(rejected).empty() ? 0 : cells_.count(rejected);
        if (!text(reasons).empty()) {
            for (const auto& [reason, count] : cells_.counts(reasons)) {
                table_.reasons.add(reason, count);
            }
        }
    }

    SweepTable& table_;
    Seen& seen_;
    const platform::File& file_;
    Cells cells_;  ///< `Column`'s columns, then parameters, then metrics.
};

}  // namespace

void Sample::add(double value) {
    if (std::isnan(value)) {
        return;
    }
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
    sort_values();
}

void SweepTable::sort_values() {
    std::vector<std::vector<std::size_t>> ranks;
    for (Parameter& parameter : parameters) {
        std::vector<std::size_t> order(parameter.values.size());
        std::iota(order.begin(), order.end(), 0);
        if (parameter.is_numeric()) {
            std::ranges::stable_sort(order, {},
                                     [&](std::size_t i) { return parameter.numbers[i]; });
        }
        const Parameter unsorted = parameter;
        ranks.emplace_back(order.size());
        for (std::size_t rank = 0; rank != order.size(); ++rank) {
            ranks.back()[order[rank]] = rank;
            parameter.values[rank] = unsorted.values[order[rank]];
            parameter.numbers[rank] = unsorted.numbers[order[rank]];
        }
    }
    for (auto unsorted = std::exchange(points, {}); !unsorted.empty();) {
        auto point = unsorted.extract(unsorted.begin());
        for (std::size_t i = 0; i != ranks.size(); ++i) {
            point.key()[i] = ranks[i][point.key()[i]];
        }
        points.insert(std::move(point));
    }
}

double SweepTable::combinations() const {
    double product = 1;
    for (const Parameter& parameter : parameters) {
        product *= static_cast<double>(parameter.values.size());
    }
    return product;
}

}  // namespace takt::frontend
