#include "cli/arguments.hpp"

#include "input/unicode.hpp"

#include <takt/text.hpp>

namespace takt::frontend {

std::pair<std::string, std::string> split_assignment(const std::string& text, const char* usage) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos || equals == 0) {
        throw Error{std::string{"expected "} + usage + ", but got " + in_quotes(text)};
    }
    return {std::string{trimmed(std::string_view{text}.substr(0, equals))},
            text.substr(equals + 1)};
}

std::uint64_t parse_count(const char* option, const std::string& text, std::uint64_t most,
                          std::uint64_t least) {
    std::uint64_t count = 0;
    bool valid = true;
    try {
        count = from_text(type_of<std::uint64_t>(), text).as<std::uint64_t>();
    } catch (const Error&) {
        valid = false;
    }
    if (!valid || count < least || count > most) {
        throw Error{std::string{option} + " takes a whole number from " + std::to_string(least) +
                    " to " + std::to_string(most) + ", not " + in_quotes(text)};
    }
    return count;
}

Duration parse_seconds(const char* option, const std::string& text) {
    double seconds = 0;
    try {
        seconds = from_text(type_of<double>(), text).as<double>();
    } catch (const Error&) {
        seconds = 0;
    }
    if (seconds < 0.001 || seconds > 1e9) {
        throw Error{std::string{option} + " takes seconds from 0.001 to 1e9, not " +
                    in_quotes(text)};
    }
    return std::chrono::duration_cast<Duration>(std::chrono::duration<double>{seconds});
}

std::uint64_t parse_memory(const char* option, const std::string& text) {
    const std::string lower = ascii_lower(text);
    const std::size_t unit = std::min(lower.find_first_of("kmg"), lower.size());
    const std::string rest = lower.substr(std::min(unit + 1, lower.size()));
    const auto shift =
        unit == lower.size() ? 0U : 10 * (std::string_view{"kmg"}.find(lower[unit]) + 1);
    try {
        if (rest.empty() || rest == "b" || rest == "ib") {
            return parse_count(option, lower.substr(0, unit), (std::uint64_t{1} << 50U) >> shift,
                               std::max<std::uint64_t>((std::uint64_t{1} << 20U) >> shift, 1))
                   << shift;
        }
    } catch (const Error&) {
        // The message below says what is wanted.
    }
    throw Error{std::string{option} + " takes at least 1M, as bytes or as in 512M or 2G, not " +
                in_quotes(text)};
}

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

void parse_shard(const std::string& text, SweepOptions& options) {
    const std::size_t slash = text.find('/');
    if (slash == std::string::npos) {
        throw Error{"expected --shard I/N, but got " + in_quotes(text)};
    }
    // Shard N is shard 0, so a job array may count from 0 or from 1.
    options.shards =
        parse_count("N in --shard I/N", text.substr(slash + 1), SweepOptions::max_runs, 1);
    options.shard =
        parse_count("I in --shard I/N", text.substr(0, slash), options.shards) % options.shards;
}

Shock split_shock(const std::string& text) {
    const std::size_t colon = text.find(':');
    if (colon >= text.find('=')) {
        throw Error{"expected --at TICK:NAME=VALUE, but got " + in_quotes(text)};
    }
    const std::uint64_t tick = parse_count("--at", text.substr(0, colon), UINT64_MAX, 1);
    auto [name, value] = split_assignment(text.substr(colon + 1), "--at TICK:NAME=VALUE");
    return {tick, {std::move(name), std::move(value)}};
}

bool is_second(const std::string& option, const std::string& text, const char* first,
               const char* second) {
    if (text != first && text != second) {
        throw Error{option + " is " + first + " or " + second + ", not " + in_quotes(text)};
    }
    return text == second;
}

DecimalMark parse_mark(const std::string& text) {
    const bool is_comma =
        text == "," || (text != "." && is_second("--decimal-mark", text, "point", "comma"));
    return is_comma ? DecimalMark::comma : DecimalMark::point;
}

}  // namespace takt::frontend
