// A replay holds inputs and keyframes, so its metrics and rejections come from running it again.

#include "experiment/output/flat_rows.hpp"
#include "experiment/report/html.hpp"
#include "experiment/report/sections.hpp"
#include "input/explaining.hpp"
#include "input/place.hpp"

#include <takt/platform.hpp>
#include <takt/text.hpp>

namespace takt::frontend {
namespace {

constexpr std::size_t max_keyframes = 500;

std::vector<std::pair<std::string, std::string>> fields_of(ValueView record) {
    std::vector<std::pair<std::string, std::string>> fields;
    for (std::size_t i = 0; record && i != record.size(); ++i) {
        fields.emplace_back(record.name_at(i), to_string(record.at(i)));
    }
    return fields;
}

std::string changes_html(const Survey& survey) {
    TableCells rows{{"tick", "parameter", "from", "to"}};
    for (const auto& [tick, parameter, from, to] : survey.changes) {
        rows.push_back({std::to_string(tick), parameter, from, to});
    }
    const std::uint64_t left_out = survey.change_count - survey.changes.size();
    const std::string count =
        "Changes of parameters or rules: " + std::to_string(survey.change_count);
    const std::string marks = left_out == 0 ? "The plots mark each with a grey line."
                                            : "The last " + std::to_string(left_out) +
                                                  " are left out of this table and of the plots.";
    return survey.changes.empty()
               ? ""
               : section("Changes",
                         note(count + ". " + marks) +
                             (rows.size() <= 20 ? table(rows)
                                                : collapsible("The changes", table(rows), true)));
}

// The action behind a rejection is known only to a trace, so those ticks are run once more.
std::string samples_html(const Survey& survey, Playback playback) {
    TableCells rows{{"tick", "action", "actor", "reason", "rule", "source"}};
    std::optional<TickTrace> trace;
    World before;
    for (const auto& [tick, index] : survey.samples) {
        if (!trace || trace->report.tick != tick) {
            playback.seek(tick - 1);
            before = playback.sim().world();
            trace = playback.trace_next(Playback::Detail::causes);
        }
        if (!trace || playback.has_diverged() || index >= trace->rejections.size()) {
            break;
        }
        const Explanation& rejection = trace->report.rejections[index];
        const Value& cause = trace->rejections[index].value;
        const World& world = playback.sim().world();
        rows.push_back(
            {std::to_string(tick),
             cause ? spelled_out(world, cause) : "a set of " + in_quotes(rejection.origin),
             rejection.actor
                 ? label_in(world.alive(rejection.actor) ? world : before, rejection.actor)
                 : "",
             rejection.reason + (rejection.detail.empty() ? "" : ": " + rejection.detail),
             rejection.rule,
             source_text(platform::path_of(rejection.where.file).filename().string(),
                         rejection.where.line)});
    }
    const std::uint64_t left_out = survey.summary.rejected - (rows.size() - 1);
    const std::string rest =
        left_out == 0
            ? ""
            : note("These are the first rejections, and the first few for each reason. The other " +
                   std::to_string(left_out) + " are left out: takt explore searches them all.");
    return rows.size() == 1 ? ""
           : rows.size() <= 20
               ? element("h3", "Each rejection") + table(rows) + rest
               : collapsible("Single rejections", table(rows), rows.size() <= 100) + rest;
}

ReplayPage rerun(const Model& model, const Archive& replay) {
    const Playback start{replay, model.rules()};
    Survey survey{start};
    while (survey.advance()) {
    }
    ReplayPage result{facts(fields_of(start.sim().model()->parameters_in(start.sim().world()))),
                      ""};
    if (survey.playback().has_diverged()) {
        result.divergence = "Tick " + std::to_string(survey.playback().tick()) +
                            " comes out differently with this program, so metrics and rejections "
                            "stop before it. Verify the replay to see why.";
        result.html += warning(result.divergence);
    }
    const RunSummary& summary = survey.summary;
    if (summary.failures != 0) {
        result.html += warning("Failures: " + std::to_string(summary.failures) +
                               ". The first was in " + summary.first_failure);
    }
    result.html +=
        section("Metrics", history_html(survey.metrics, survey.marks())) + changes_html(survey) +
        section("Rejections",
                rejections_html(summary.reason_counts, summary.rejected, summary.accepted) +
                    samples_html(survey, start));
    return result;
}

std::string rows_html(const World& world, const Type& type, std::size_t most) {
    constexpr std::size_t longest_cell = 2000;
    const FlatRows flat{type};
    TableCells rows{flat.columns()};
    flat.each(
        world,
        [&](std::span<const ValueView> cells) {
            rows.emplace_back();
            for (const ValueView& cell : cells) {
                const std::string text = cell ? to_string(cell) : "";
                rows.back().push_back(text.size() <= longest_cell
                                          ? text
                                          : '(' + std::to_string(text.size()) + " bytes)");
            }
        },
        most);
    const std::size_t count = count_rows_of(world, type);
    const std::string rest = "The first " + std::to_string(most) +
                             " are shown. For all, use inspect --tick " +
                             std::to_string(world.tick()) + '.';
    return collapsible(type.name() + ": " + std::to_string(count) + (count == 1 ? " row" : " rows"),
                       table(rows) + (count > most ? note(rest) : ""));
}

std::string timeline_section(const Archive& archive) {
    const std::size_t count = archive.keyframe_count();
    const std::size_t shown = std::min(count, max_keyframes);
    const std::size_t most_rows = std::clamp<std::size_t>(5000 / shown, 10, 500);
    std::string links;
    std::string states;
    for (std::size_t i = 0; i != shown; ++i) {
        const Archive::Keyframe saved =
            archive.keyframe(shown == 1 ? 0 : i * (count - 1) / (shown - 1));
        const std::string id = "keyframe-" + std::to_string(i + 1);
        const std::string tick =
            std::to_string(saved.world.tick()) + (saved.is_edited ? ", edited" : "");
        std::string state = element("h3", "Tick " + tick) +
                            facts({{"entities", std::to_string(saved.world.entity_count())},
                                   {"hash", hexadecimal(saved.hash)}});
        for (const Role role : {Role::resource, Role::component, Role::table}) {
            for (const Type& type : saved.world.types(role)) {
                state += rows_html(saved.world, type, most_rows);
            }
        }
        links += element("a", tick, "href='#" + id + '\'');
        states += element("div", state, "class='keyframe' id='" + id + '\'') + '\n';
    }
    const std::string hint =
        "Choose a keyframe to see the world there. takt explore shows any tick." +
        (shown == count ? ""
                        : " These are " + std::to_string(shown) + " of " + std::to_string(count) +
                              " keyframes.");
    return section("Timeline",
                   note(hint) + element("nav", links, "class='timeline'") + element("div", states));
}

}  // namespace

ReplayPage replay_page(const std::optional<Model>& model, const Archive& replay) {
    const Seed seed = replay.world(replay.first_tick()).seed();
    std::string html = facts({{"file", replay.name()},
                              {"seed", std::to_string(seed.low)},
                              {"ticks", std::to_string(replay.first_tick()) + " to " +
                                            std::to_string(replay.last_tick())}});
    if (!replay.defect().empty()) {
        html += warning(replay.defect());
    }
    const ReplayPage run =
        model ? rerun(*model, replay)
              : ReplayPage{warning("This program lacks the model, so there are no metrics or "
                                   "rejections. Use the one that made the recording."),
                           ""};
    return {page(replay.model().empty() ? "A replay" : "A run of " + replay.model(),
                 html + run.html + schedule_section(model ? &*model : nullptr) +
                     timeline_section(replay)),
            run.divergence};
}

}  // namespace takt::frontend
