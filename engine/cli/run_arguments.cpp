#include "cli/run_arguments.hpp"

#include "format/catalog.hpp"
#include "input/unicode.hpp"
#include "text/words.hpp"

namespace takt::detail {

std::pair<std::string, std::string> split_assignment(const std::string& text, const char* usage) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos || equals == 0) {
        throw Error{std::string{"expected "} + usage + ", but got " + in_quotes(text)};
    }
    return {std::string{trimmed(std::string_view{text}.substr(0, equals))},
            text.substr(equals + 1)};
}

Decoder argument_decoder() {
    return {DecimalMark::point, {}, [](const std::string& /*name*/) -> Entity {
                throw Error{"no entity exists before the set-up"};
            }};
}

std::uint64_t parse_count(const char* option, const std::string& text, std::uint64_t most,
                          std::uint64_t least) {
    std::uint64_t count = 0;
    bool valid = true;
    try {
        argument_decoder().decode({Datum::Form::cell, text}, {info_of<std::uint64_t>(), &count});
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
        argument_decoder().decode({Datum::Form::cell, text}, {info_of<double>(), &seconds});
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

unsigned parse_threads(const std::string& text) {
    constexpr std::uint64_t max_threads = 4096;
    return static_cast<unsigned>(parse_count("--threads", text, max_threads));
}

InputLayout parse_layout(const RunArguments& arguments) {
    InputLayout layout;
    for (const std::string& text : arguments.mappings) {
        layout.mapping.push_back(split_assignment(text, "--map FIELD=COLUMN"));
    }
    layout.batch_by = arguments.batch_by;
    if (arguments.decimal_mark == "point" || arguments.decimal_mark == ".") {
        layout.decimal_mark = DecimalMark::point;
    } else if (arguments.decimal_mark == "comma" || arguments.decimal_mark == ",") {
        layout.decimal_mark = DecimalMark::comma;
    } else if (arguments.decimal_mark) {
        throw Error{"--decimal-mark is point or comma, not " + in_quotes(*arguments.decimal_mark)};
    }
    const std::string bad_rows = arguments.bad_rows.value_or("stop");
    if (bad_rows != "stop" && bad_rows != "skip") {
        throw Error{"--bad-rows is stop or skip, not " + in_quotes(bad_rows)};
    }
    layout.skips_bad_rows = bad_rows == "skip";
    return layout;
}

RecordOptions::Detail parse_detail(const RunArguments& arguments) {
    const std::string detail = arguments.record_detail.value_or("inputs");
    if (detail != "inputs" && detail != "full") {
        throw Error{"--record-detail is inputs or full, not " + in_quotes(detail)};
    }
    return detail == "full" ? RecordOptions::Detail::full : RecordOptions::Detail::inputs;
}

std::optional<std::uint64_t> parse_ticks(const Model& model,
                                         const std::optional<std::string>& text) {
    if (text) {
        return parse_count("--ticks", *text);
    }
    return model.ends_by_itself() ? std::nullopt : std::optional{default_ticks};
}

Type parse_type(Catalog& catalog, const char* option, const std::string& name) {
    const auto has_rows = [](const Type& type) {
        return type && (type.kind() == Kind::record || type.kind() == Kind::table) &&
               !type.name().starts_with("takt.");
    };
    if (Type type = catalog.search(name); has_rows(type)) {
        return type;
    }
    std::vector<std::string> names;
    for (const Type& type : catalog.types()) {
        if (has_rows(type)) {
            names.push_back(type.name());
        }
    }
    throw Error{std::string{option} + ": the model has no type " + in_quotes(name) + ": " +
                nearest_of(name, names)};
}

}  // namespace takt::detail
