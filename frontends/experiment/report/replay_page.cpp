// A replay holds inputs and keyframes, so its metrics and rejections come from running it again.

#include "experiment/output/flat_rows.hpp"
#include "experiment/report/html.hpp"
#include "experiment/report/plot.hpp"
#include "experiment/report/sections.hpp"
#include "experiment/settings.hpp"

#include <takt/playback.hpp>
#include <takt/text.hpp>

#include <cmath>

namespace takt::frontend {
namespace {

constexpr std::uint64_t max_samples = 1000;
constexpr std::size_t max_keyframes = 500;
constexpr std::size_t max_changes = 100;

/// Converts a value to a double. Returns NaN if it is not numeric.
double number_of(ValueView value) {
    if (value && value.kind() == Kind::optional && value.size() != 0) {
        return number_of(value.at(0));
    }
    if (const bool* flag = value.try_as<bool>()) {
        return *flag ? 1 : 0;
    }
    if (value && is_float(value.kind())) {
        return value.kind() == Kind::f32 ? value.as<float>() : value.as<double>();
    }
    return value && is_number(value.kind())
               ? from_json(type_of<double>(), to_string(value)).as<double>()
               : std::nan("");
}

std::vector<std::pair<std::string, std::string>> fields_of(ValueView record) {
    std::vector<std::pair<std::string, std::string>> fields;
    for (std::size_t i = 0; record && i != record.size(); ++i) {
        fields.emplace_back(record.name_at(i), to_string(record.at(i)));
    }
    return fields;
}

class PlottedRun {
public:
    PlottedRun(const Model& model, const Archive& replay)
        : replay_{replay},
          playback_{replay, model.rules()},
          sim_{playback_.sim()},
          stride_{(replay.last_tick() - replay.first_tick() + max_samples - 1) / max_samples},
          first_parameters_{sim_.model()->parameters_in(sim_.world())},
          parameters_{first_parameters_} {
        sample();
        while (const TickReport* report =
                   playback_.next([&] { note_reload(sim_.world().tick() + 1); })) {
            note_tick(*report);
        }
    }

    [[nodiscard]] std::string divergence() const {
        return !playback_.has_diverged()
                   ? ""
                   : "Tick " + std::to_string(sim_.world().tick()) +
                         " comes out differently with this program, so metrics and rejections "
                         "stop before it. Verify the replay to see why.";
    }

    [[nodiscard]] std::string html() const {
        std::string html = facts(fields_of(first_parameters_));
        if (playback_.has_diverged()) {
            html += warning(divergence());
        }
        if (summary_.failures != 0) {
            html += warning("Failures: " + std::to_string(summary_.failures) +
                            ". The first was in " + summary_.first_failure);
        }
        std::string metrics = facts(last_metrics_) + plots_html(plots_);
        if (stride_ > 1) {
            metrics +=
                note("Measured every " + std::to_string(stride_) + " ticks, and at the end.");
        }
        if (changes_.size() > 1) {
            metrics +=
                note("A dashed line marks a change of parameters or rules.") + table(changes_);
        }
        return html + section("Metrics", metrics) +
               rejections_section(summary_.reason_counts, summary_.rejected);
    }

private:
    void note_tick(const TickReport& report) {
        summary_.add(report);
        if (const Value now = sim_.model()->parameters_in(sim_.world());
            now && now != parameters_) {
            note_changes(now);
        }
        const std::uint64_t tick = sim_.world().tick();
        if ((tick - replay_.first_tick()) % stride_ == 0 || tick == replay_.last_tick()) {
            sample();
        }
    }

    void note_reload(std::uint64_t tick) {
        mark({std::to_string(tick), "(the rules)", "", "reloaded"}, tick);
        if (const Value now = sim_.model()->parameters_in(sim_.world());
            now.type() != parameters_.type()) {
            parameters_ = Value{now};
        }
    }

    void mark(std::vector<std::string> change, std::uint64_t tick) {
        if (changes_.size() > max_changes) {
            return;
        }
        changes_.push_back(std::move(change));
        for (Plot& plot : plots_) {
            plot.marks.push_back(static_cast<double>(tick));
        }
    }

    Plot& plot_of(const std::string& metric) {
        const auto found = std::ranges::find(plots_, metric, &Plot::title);
        return found != plots_.end() ? *found : plots_.emplace_back(Plot{metric, "tick", {}, {{}}});
    }

    void note_changes(ValueView now) {
        for (const Field& field : now.type().fields()) {
            if (now[field.name] != parameters_[field.name]) {
                mark({std::to_string(sim_.world().tick()), field.name,
                      to_string(parameters_[field.name]), to_string(now[field.name])},
                     sim_.world().tick());
            }
        }
        parameters_ = Value{now};
    }

    // A run measures metrics only after a tick, so a metric may fail before the first tick.
    void sample() {
        std::vector<Value> values;
        try {
            values = sim_.model()->measure(sim_.world());
        } catch (const std::exception&) {
            if (sim_.world().tick() == replay_.last_tick()) {
                throw;
            }
        }
        last_metrics_.clear();
        for (std::size_t i = 0; i != values.size(); ++i) {
            Plot& plot = plot_of(sim_.model()->metric_names()[i]);
            plot.series[0].points.push_back(
                {static_cast<double>(sim_.world().tick()), number_of(values[i])});
            const double number = number_of(values[i]);
            const std::string exact = to_string(values[i]);
            last_metrics_.emplace_back(
                plot.title + " at tick " + std::to_string(sim_.world().tick()),
                exact.size() > 15 && std::isfinite(number) ? short_number(number) : exact);
        }
    }

    const Archive& replay_;

    Playback playback_;
    const Simulation& sim_;
    std::uint64_t stride_;
    Value first_parameters_;
    Value parameters_;

    RunSummary summary_;
    std::vector<Plot> plots_;
    std::vector<std::pair<std::string, std::string>> last_metrics_;
    TableCells changes_{{"tick", "parameter", "from", "to"}};
};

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
    const std::string hint = "Choose a tick to see the world there." +
                             (shown == count ? ""
                                             : " These are " + std::to_string(shown) + " of " +
                                                   std::to_string(count) + " keyframes.");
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
    std::optional<PlottedRun> rerun;
    html += model ? rerun.emplace(*model, replay).html()
                  : warning(
                        "This program lacks the model, so there are no metrics or "
                        "rejections. Use the one that made the recording.");
    return {page(replay.model().empty() ? "A replay" : "A run of " + replay.model(),
                 html + schedule_section(model ? &*model : nullptr) + timeline_section(replay)),
            rerun ? rerun->divergence() : ""};
}

}  // namespace takt::frontend
