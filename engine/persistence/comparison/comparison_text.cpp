#include "persistence/comparison/differences.hpp"

#include <takt/text.hpp>

#include <spdlog/fmt/fmt.h>

namespace takt {
namespace {

std::string shortened(const std::optional<std::string>& json) {
    constexpr std::size_t most = 200;
    if (!json || json->size() <= most) {
        return json.value_or("absent");
    }
    std::size_t end = most;
    while ((static_cast<unsigned char>((*json)[end]) & 0xC0U) == 0x80U) {
        --end;
    }
    return json->substr(0, end) + "...";
}

void describe(const Author& author, std::vector<std::string>& lines) {
    const std::string place =
        author.line == 0 ? "" : fmt::format(" ({}:{})", author.file, author.line);
    lines.push_back("stage:  " + author.stage +
                    (author.step == 0 ? "" : fmt::format(", step {}", author.step)));
    lines.push_back("system: " + author.system + (author.rule == author.system ? place : ""));
    if (author.rule != author.system) {
        lines.push_back("rule:   " + author.rule + place);
    }
    if (author.actor) {
        lines.push_back("actor:  " + to_string(author.actor));
    }
}

void describe(const Divergence& divergence, std::vector<std::string>& lines) {
    constexpr std::size_t most_shown = 20;
    if (!divergence.inputs.empty() || divergence.knows_inputs) {
        lines.push_back("inputs: " + (divergence.inputs.empty()
                                          ? "the same, so only the state differs"
                                          : divergence.inputs));
    }
    if (!divergence.types.empty()) {
        lines.push_back("types:  " + join(divergence.types));
    }
    if (divergence.author) {
        describe(*divergence.author, lines);
    }
    if (!divergence.fields.empty() && divergence.fields_tick != divergence.tick) {
        lines.push_back(fmt::format("fields as they stood after tick {}:", divergence.fields_tick));
    }
    const std::size_t shown = std::min(divergence.fields.size(), most_shown);
    for (std::size_t i = 0; i != shown; ++i) {
        lines.push_back("field:  " + detail::to_string(divergence.fields[i]));
    }
    if (const std::uint64_t more = divergence.fields.size() - shown + divergence.unlisted_fields;
        more != 0) {
        lines.push_back(fmt::format("and {} more fields", more));
    }
}

}  // namespace

std::string detail::to_string(const Difference& difference) {
    const bool needs_dot = !difference.field.empty() && difference.field.front() != '[';
    return difference.type + (needs_dot ? "." : "") + difference.field +
           (difference.row.empty() ? "" : (difference.entity ? " of " : " at ") + difference.row) +
           ": " + shortened(difference.first) + " against " + shortened(difference.second);
}

std::string to_string(const Comparison& comparison) {
    std::vector<std::string> lines;
    if (!comparison.refusal.empty()) {
        lines.push_back("refused: " + comparison.refusal);
    } else if (const std::optional<Divergence>& divergence = comparison.divergence) {
        lines.push_back(fmt::format("differs at tick {}", divergence->tick));
        describe(*divergence, lines);
        const auto& [first, second] = comparison.builds;
        lines.push_back("rules:  " + (comparison.rule_differences.empty()
                                          ? "declared the same"
                                          : join(comparison.rule_differences, "; ")));
        lines.push_back("build:  " + (first == second
                                          ? "the same"
                                          : "differs: " + first + " against " + second));
    } else {
        lines.push_back(
            fmt::format("{}{} {}, hash {:016x}", comparison.ok() ? "ok, " : "", comparison.ticks,
                        comparison.ticks == 1 ? "tick agrees" : "ticks agree", comparison.hash));
    }
    if (!comparison.defect.empty()) {
        lines.push_back(comparison.defect);
    }
    // Names come from files, so escape control characters before they reach a terminal.
    std::ranges::transform(lines, lines.begin(), escape_controls);
    return join(lines, "\n  ") + '\n';
}

}  // namespace takt
