// What holds for a whole run, or for two: its survey, its rules, and where it differs.

#include "explorer/documents.hpp"
#include "input/explaining.hpp"

#include <takt/diagnosis.hpp>
#include <takt/platform.hpp>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>

namespace takt::frontend {
namespace {

void add_fields(JsonObject& object, std::span<const Difference> fields, std::uint64_t unlisted) {
    const std::size_t listed = std::min(fields.size(), page_size);
    object.add_list("fields", fields.first(listed), [](const Difference& field) {
        JsonObject item;
        item.add("label", field.row)
            .add("row", field.entity        ? to_string(field.entity)
                        : field.row.empty() ? "resource"
                                            : field.row);
        item.add("path", field.type + (field.field.empty() || field.field[0] == '[' ? "" : ".") +
                             field.field);
        return item.add("first", field.first).add("second", field.second);
    });
    object.add("unlisted", unlisted + fields.size() - listed);
}

JsonObject divergence_document(const Divergence& divergence, const World& world) {
    JsonObject object;
    object.add("tick", divergence.tick)
        .add("inputs", divergence.inputs)
        .add("types", divergence.types);
    object.add("fields_tick", divergence.fields_tick);
    add_fields(object, divergence.fields, divergence.unlisted_fields);
    const auto deed_of = [&](const Author& author) {
        JsonObject deed;
        add_rule(deed, author);
        add_entity(deed, "actor", world, author.actor);
        return deed;
    };
    divergence.author ? object.add_json("author", deed_of(*divergence.author).text()) : object;
    return object.add_list("suspects", divergence.suspects, deed_of);
}

JsonObject times_of(const Survey& survey, std::uint64_t ticks) {
    JsonObject stages;
    for (const auto& [stage, parts] : survey.times) {
        JsonObject means;
        for (const auto& [name, time] : parts) {
            means.add(name, static_cast<double>(time.count()) / static_cast<double>(ticks));
        }
        stages.add_json(stage, means.text());
    }
    return stages;
}

// The only files that are read are those in which this program's rules were registered.
std::optional<std::string> text_of_source(const Question& question, const std::string& file) {
    const Schedule rules = question.run().at(question.tick()).sim().rules();
    for (const ScriptFile& script : rules.scripting().sources.files) {
        if (script.name == file) {
            return script.text;
        }
    }
    std::error_code failed;
    if (!rules.has_rules_from(file) || !std::filesystem::is_regular_file(file, failed)) {
        return std::nullopt;
    }
    return platform::File::open_to_read(file).read_all();
}

}  // namespace

JsonObject show_session(const Question& question) {
    ExplorerSession& session = question.session;
    JsonObject object;
    object.add("model", session.model.name()).add("summary", session.model.summary());
    object.add("compares", session.replay_count == 2);
    object.add("notice", session.notice).add("is_bad_notice", session.is_bad_notice);
    std::vector<JsonObject> runs;
    for (ExploredRun& run : session.runs) {
        JsonObject& item = runs.emplace_back();
        item.add("name", run.replay().name())
            .add("first", run.replay().first_tick())
            .add("last", run.last_tick());
        item.add("is_live", run.live.has_value())
            .add("has_ended", run.live && run.live->has_ended());
        item.add("queued", run.live ? run.live->queued() : std::vector<std::string>{})
            .add("fault", run.fault());
        if (run.divergence()) {
            item.add_json("divergence", divergence_document(*run.divergence(), World{}).text());
        }
    }
    return object.add_list("runs", runs, std::identity{});
}

JsonObject show_survey(const Question& question) {
    ExploredRun& run = question.run();
    const bool is_done = run.advance_survey();
    const Survey& survey = run.survey();
    const std::uint64_t reached = survey.playback().tick();
    JsonObject object;
    object.add("done", is_done).add("reached", reached).add("fault", run.fault());
    object.add("accepted", survey.summary.accepted).add("rejected", survey.summary.rejected);
    object.add("failures", survey.summary.failures)
        .add("first_failure", survey.summary.first_failure);
    object.add_list("reasons", survey.summary.reason_counts.top(page_size),
                    [](const RejectionCount& each) {
                        return JsonObject{}
                            .add("reason", each.reason)
                            .add("count", each.count)
                            .add("first_tick", each.first_tick)
                            .add("rule", each.first_rule);
                    });
    object.add_json("times", times_of(survey, reached - run.replay().first_tick()).text());
    const std::span<const MetricHistory> plotted =
        question.target.flag("plots") ? survey.metrics : std::span<const MetricHistory>{};
    return object.add_list("metrics", plotted, [&](const MetricHistory& metric) {
        Plot plot = metric.plot(static_cast<double>(question.number("from")),
                                static_cast<double>(question.number("to", INT64_MAX)));
        plot.marks = survey.marks();
        std::erase_if(plot.marks, [&](double tick) {
            return tick < plot.series[0].points.front().x || tick > plot.series[0].points.back().x;
        });
        return JsonObject{}
            .add("meaning", metric.info.meaning)
            .add_json("plot", plot.document().text());
    });
}

JsonObject show_schedule(const Question& question) {
    const Schedule rules = question.run().at(question.tick()).sim().rules();
    return diagnosis_document(question.session.model.name(), Diagnosis{rules})
        .add("actions", names_of(rules.actions()));
}

JsonObject show_source(const Question& question) {
    constexpr std::uint64_t before = 8;
    constexpr std::uint64_t shown = 48;
    const std::optional<std::string> text = text_of_source(question, question.text("file"));
    if (!text) {
        throw HttpError{404, "this machine does not have the source file " + question.text("file")};
    }
    std::vector<std::string> lines;
    boost::split(lines, valid_utf8(*text), boost::is_any_of("\n"));
    const std::uint64_t first = std::min<std::uint64_t>(
        std::max(question.number("line"), before + 1) - before, lines.size());
    lines.resize(std::min<std::uint64_t>(lines.size(), first - 1 + shown));
    lines.erase(lines.begin(), lines.begin() + static_cast<std::ptrdiff_t>(first - 1));
    return JsonObject{}.add("first", first).add("lines", lines);
}

JsonObject show_divergence(const Question& question) {
    ExploredRun& first = question.run();
    ExploredRun& second = question.run("other");
    const Playback start = first.at(first.replay().first_tick());
    const Comparison comparison = diff(start, second.at(second.replay().first_tick()));
    JsonObject object;
    object.add("rules", comparison.rule_differences)
        .add("builds_differ", comparison.builds[0] != comparison.builds[1]);
    if (comparison.divergence) {
        Playback there = start;
        there.seek(std::clamp(comparison.divergence->tick, start.tick(), first.last_tick()));
        object.add_json("divergence",
                        divergence_document(*comparison.divergence, there.sim().world()).text());
    }
    return object;
}

JsonObject show_differences(const Question& question) {
    const auto saved = [&](ExploredRun& run) {
        return Archive::from_bytes(
            run.at(std::clamp(question.tick(), run.replay().first_tick(), run.last_tick()))
                .sim()
                .save());
    };
    const Archive first = saved(question.run());
    const Divergence found =
        diff(first, saved(question.run("other"))).divergence.value_or(Divergence{});
    JsonObject object;
    add_fields(object, found.fields, found.unlisted_fields);
    return object;
}

}  // namespace takt::frontend
