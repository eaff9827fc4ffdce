#include "cli/sweep/design.hpp"

#include "cli/run_arguments.hpp"
#include "input/unicode.hpp"
#include "text/words.hpp"

#include <algorithm>
#include <set>

namespace takt::detail {
namespace {

/// Splits at the commas that are outside brackets, so that a value can be a list or a struct.
std::vector<std::string> split_values(const std::string& text) {
    std::vector<std::string> values(1);
    int depth = 0;
    for (const char letter : text) {
        depth += letter == '[' || letter == '{' ? 1 : letter == ']' || letter == '}' ? -1 : 0;
        if (letter == ',' && depth <= 0) {
            values.emplace_back();
        } else {
            values.back() += letter;
        }
    }
    return values;
}

}  // namespace

Design::Design(const Model& model, ValueView start, const SweepArguments& arguments)
    : seeds_{parse_count("--seeds", arguments.seeds, max_runs, 1)}, runs_{seeds_} {
    const std::vector<Setting> settings = parse_settings(model, arguments.settings);
    fixed_ = with_settings(start, settings);
    changed_ = names_of(settings);
    for (const std::string& argument : arguments.variations) {
        vary(model, argument);
    }
    if (arguments.shard) {
        read_shard(*arguments.shard);
    }
}

void Design::vary(const Model& model, const std::string& argument) {
    const auto [name, texts] = split_assignment(argument, "--vary NAME=A,B,C");
    if (std::ranges::count(changed_, name) != 0) {
        throw Error{"--vary " + name + ": another --vary or a --set gives that parameter too"};
    }
    changed_.push_back(name);
    std::vector<Setting>& axis = axes_.emplace_back();
    std::set<std::string> seen;
    for (const std::string& text : split_values(texts)) {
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

// Shard N is shard 0, so a job array may count from 0 or from 1.
void Design::read_shard(const std::string& argument) {
    const std::size_t slash = argument.find('/');
    if (slash == std::string::npos) {
        throw Error{"expected --shard I/N, but got " + in_quotes(argument)};
    }
    shards_ = parse_count("N in --shard I/N", argument.substr(slash + 1), max_runs, 1);
    shard_ = parse_count("I in --shard I/N", argument.substr(0, slash), shards_) % shards_;
}

Value Design::parameters_of(std::uint64_t run) const {
    Value parameters = fixed_;
    std::uint64_t point = run / seeds_;
    for (auto axis = axes_.rbegin(); axis != axes_.rend(); ++axis) {
        const Setting& setting = (*axis)[point % axis->size()];
        parameters.edit()[setting.name].assign(setting.value);
        point /= axis->size();
    }
    return parameters;
}

}  // namespace takt::detail
