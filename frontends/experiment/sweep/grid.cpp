#include "experiment/sweep/grid.hpp"

#include "input/unicode.hpp"

#include <takt/text.hpp>

#include <algorithm>
#include <set>

namespace takt::frontend {

SweepGrid::SweepGrid(const Model& model, ValueView start, const SweepOptions& options)
    : seeds_{options.seeds}, runs_{seeds_}, shard_{options.shard}, shards_{options.shards} {
    if (seeds_ == 0 || seeds_ > max_runs) {
        throw Error{"a sweep takes 1 to 10,000,000 seeds"};
    }
    if (shard_ >= shards_) {
        throw Error{"a sweep's shard counts from 0, and must be below its number of shards"};
    }
    const std::vector<ParsedSetting> settings = parse_settings(model, options.settings);
    fixed_ = with_settings(start, settings);
    changed_ = names_of(settings);
    for (const VariedParameter& variation : options.variations) {
        vary(model, variation);
    }
}

void SweepGrid::vary(const Model& model, const VariedParameter& variation) {
    const auto& [name, texts] = variation;
    if (texts.empty()) {
        throw Error{"--vary " + name + ": there are no values to try"};
    }
    if (std::ranges::count(changed_, name) != 0) {
        throw Error{"--vary " + name + ": another --vary or a --set gives that parameter too"};
    }
    changed_.push_back(name);
    std::vector<ParsedSetting>& axis = axes_.emplace_back();
    std::set<std::string> seen;
    for (const std::string& text : texts) {
        axis.push_back({name, parse_parameter(model, "--vary", name, std::string{trimmed(text)})});
        if (!seen.insert(to_string(axis.back().value)).second) {
            throw Error{"--vary " + name + ": " + in_quotes(text) + " is given twice"};
        }
    }
    runs_ *= axis.size();
    if (runs_ > max_runs) {
        throw Error{"a sweep can have at most 10,000,000 runs: split it by one of its parameters"};
    }
}

Value SweepGrid::parameters_of(std::uint64_t run) const {
    Value parameters = fixed_;
    std::uint64_t point = run / seeds_;
    for (auto axis = axes_.rbegin(); axis != axes_.rend(); ++axis) {
        const ParsedSetting& setting = (*axis)[point % axis->size()];
        parameters.edit()[setting.name].assign(setting.value);
        point /= axis->size();
    }
    return parameters;
}

}  // namespace takt::frontend
