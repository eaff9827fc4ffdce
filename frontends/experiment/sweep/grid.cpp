#include "experiment/sweep/grid.hpp"

#include "input/unicode.hpp"

#include <takt/decimal.hpp>
#include <takt/text.hpp>

#include <algorithm>
#include <map>
#include <set>

namespace takt::frontend {
namespace {

/// Returns the values of "FROM:TO" or "FROM:TO:STEP". Exact arithmetic makes 0:0.3:0.1 end at 0.3.
std::vector<std::string> values_in_range(std::string text) {
    using Exact = Decimal<18>;
    const auto colons = std::ranges::count(text, ':');
    if (colons > 2 || text.find(',') != std::string::npos) {
        throw Error{"a range is FROM:TO or FROM:TO:STEP"};
    }
    std::ranges::replace(text, ':', ',');
    const auto parts = from_text(type_of<std::vector<Exact>>(), text + (colons == 1 ? ",1" : ""))
                           .as<std::vector<Exact>>();
    const Int128 span = (parts[1] - parts[0]).units();
    const Int128 step = parts[2].units();
    if (step == 0 || (span != 0 && (span < 0) != (step < 0))) {
        throw Error{"its step never leads from its start to its end: write FROM:TO:STEP"};
    }
    if (span / step >= SweepGrid::max_runs) {
        throw Error{"it has more than 10,000,000 values"};
    }
    std::vector<std::string> values;
    for (std::int64_t i = 0; i <= span / step; ++i) {
        values.push_back(to_string(parts[0] + parts[2] * i));
    }
    return values;
}

std::vector<std::string> with_ranges_expanded(const Model& model, const VariedParameter& given) {
    const bool is_numeric = is_number(parameter_type(model, "--vary", given.name).kind());
    std::vector<std::string> values;
    for (const std::string& text : given.values) {
        try {
            is_numeric&& text.find(':') != std::string::npos
                ? void(std::ranges::move(values_in_range(text), std::back_inserter(values)))
                : values.push_back(text);
        } catch (const Error& error) {
            throw Error{"--vary " + given.name + ": range " + in_quotes(text) + ": " +
                        error.what()};
        }
    }
    return values;
}

}  // namespace

SweepGrid::SweepGrid(const Model& model, ValueView start, const SweepOptions& options)
    : design_{model, options},
      seeds_{options.seeds},
      runs_{seeds_},
      shard_{options.shard},
      shards_{options.shards} {
    if (seeds_ == 0 || seeds_ > max_runs) {
        throw Error{"a sweep takes 1 to 10,000,000 seeds"};
    }
    if (shard_ >= shards_) {
        throw Error{"a sweep's shard counts from 0, and must be below its number of shards"};
    }
    const std::vector<ParsedSetting> settings = parse_settings(model, options.settings);
    fixed_ = with_settings(start, settings);
    changed_ = names_of(settings);
    for (const std::string& name : design_.names) {
        claim("--design", name);
    }
    multiply_runs(design_.points.size());
    std::map<std::string, std::size_t> rows_by_bytes;
    for (const std::vector<Value>& point : design_.points) {
        std::string bytes;
        for (const Value& value : point) {
            append_value(bytes, value);
        }
        first_rows_.push_back(rows_by_bytes.emplace(bytes, first_rows_.size()).first->second);
    }
    for (const VariedParameter& variation : options.variations) {
        vary(model, variation);
    }
}

void SweepGrid::claim(const char* option, const std::string& parameter) {
    if (std::ranges::count(changed_, parameter) != 0) {
        throw Error{option + (' ' + parameter) +
                    ": the design, a --vary or a --set gives that parameter too"};
    }
    changed_.push_back(parameter);
    varied_.push_back(parameter);
}

void SweepGrid::multiply_runs(std::size_t factor) {
    runs_ *= factor;
    if (runs_ > max_runs) {
        throw Error{"a sweep can have at most 10,000,000 runs: split it by one of its parameters"};
    }
}

void SweepGrid::vary(const Model& model, const VariedParameter& variation) {
    const std::string& name = variation.name;
    if (variation.values.empty()) {
        throw Error{"--vary " + name + ": there are no values to try"};
    }
    claim("--vary", name);
    std::vector<ParsedSetting>& axis = axes_.emplace_back();
    std::set<std::string> seen;
    for (const std::string& text : with_ranges_expanded(model, variation)) {
        axis.push_back({name, parse_parameter(model, "--vary", name, std::string{trimmed(text)})});
        if (!seen.insert(to_string(axis.back().value)).second) {
            throw Error{"--vary " + name + ": " + in_quotes(text) + " is given twice"};
        }
    }
    multiply_runs(axis.size());
}

Value SweepGrid::parameters_of(std::uint64_t run) const {
    Value parameters = fixed_;
    std::uint64_t point = run / seeds_;
    for (auto axis = axes_.rbegin(); axis != axes_.rend(); ++axis) {
        const ParsedSetting& setting = (*axis)[point % axis->size()];
        parameters.edit()[setting.name].assign(setting.value);
        point /= axis->size();
    }
    for (std::size_t i = 0; i != design_.names.size(); ++i) {
        parameters.edit()[design_.names[i]].assign(design_.points[point][i]);
    }
    return parameters;
}

std::uint64_t SweepGrid::first_like(std::uint64_t run) const {
    const std::uint64_t runs_in_a_row = runs_ / first_rows_.size();
    return first_rows_[run / runs_in_a_row] * runs_in_a_row + run % runs_in_a_row;
}

}  // namespace takt::frontend
