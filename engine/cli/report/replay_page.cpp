// A replay holds inputs and keyframes, so its metrics and rejections come from running it again.

#include "cli/commands.hpp"
#include "cli/output/flat_rows.hpp"
#include "cli/parameter_arguments.hpp"
#include "cli/report/html.hpp"
#include "cli/report/plot.hpp"
#include "cli/report/sections.hpp"
#include "format/catalog.hpp"
#include "replay/player.hpp"
#include "simulation/simulation_state.hpp"
#include "text/words.hpp"
#include "types/numbers.hpp"

#include <cmath>

namespace takt::detail {
namespace {

constexpr std::uint64_t max_samples = 1000;
constexpr std::size_t max_keyframes = 500;
constexpr std::size_t max_changes = 100;

/// NaN for what is no number.
double number_of(ValueView value) {
    if (value && info_of(value).kind == Kind::optional && value.size() != 0) {
        return number_of(value.at(0));
    }
    if (const bool* flag = value.try_as<bool>()) {
        return *flag ? 1 : 0;
    }
    double number = std::nan("");
    if (value && is_number(info_of(value).kind) && !is_float(info_of(value).kind)) {
        ValueRef{info_of<double>(), &number}.parse(to_string(value));
    }
    return value && is_float(info_of(value).kind) ? load_float(info_of(value).kind, value.data())
                                                  : number;
}

std::vector<std::pair<std::string, std::string>> fields_of(ValueView record) {
    std::vector<std::pair<std::string, std::string>> fields;
    for (std::size_t i = 0; record && i != info_of(record).members.size(); ++i) {
        fields.emplace_back(info_of(record).members[i].name, to_string(record.at(i)));
    }
    return fields;
}

class PlottedRun {
public:
    PlottedRun(const Model& model, const Archive& replay)
        : replay_{replay},
          catalog_{plan_of(model.rules()), *storage_of(World{})},
          player_{index_of(replay), index_of(replay).keyframes.front(), &catalog_},
          sim_{SimulationState::make(player_.plan(), player_.world().world,
                                     SimulationState::for_rerun({}))},
          stride_{(replay.last_tick() - replay.first_tick() + max_samples - 1) / max_samples},
          first_parameters_{parameters_in(*sim_.model(), sim_.world())},
          parameters_{first_parameters_} {
        sample();
        std::uint64_t reload = 0;
        for (Section part = player_.next(); part != Section::end && agrees_;
             part = player_.next()) {
            if (part == Section::tick) {
                play_tick();
            } else if (part != Section::world) {
                player_.play(sim_);
            }
            if (std::exchange(reload, player_.last_reload()) != player_.last_reload()) {
                note_reload();
            }
        }
    }

    [[nodiscard]] std::string divergence() const {
        return agrees_ ? ""
                       : "Tick " + std::to_string(player_.tick()) +
                             " comes out differently with this program, so metrics and rejections "
                             "stop before it. Verify the replay to see why.";
    }

    [[nodiscard]] std::string html() const {
        std::string html = facts(fields_of(first_parameters_));
        if (!agrees_) {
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
               rejections_section(summary_.reasons, summary_.rejected);
    }

private:
    void play_tick() {
        player_.play(sim_);
        if (agrees_ = sim_.hash() == player_.hash(); !agrees_) {
            return;
        }
        summary_.add(state_of(sim_).work().tick_report);
        if (const ValueView now = parameters_in(*sim_.model(), sim_.world());
            now && now != parameters_) {
            note_changes(now);
        }
        const std::uint64_t tick = player_.tick();
        if ((tick - replay_.first_tick()) % stride_ == 0 || tick == replay_.last_tick()) {
            sample();
        }
    }

    void note_reload() {
        mark({std::to_string(player_.tick() + 1), "(the rules)", "", "reloaded"},
             player_.tick() + 1);
        if (const ValueView now = parameters_in(*sim_.model(), sim_.world());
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
        for (const Member& field : info_of(now).members) {
            if (now[field.name] != parameters_[field.name]) {
                mark({std::to_string(player_.tick()), field.name,
                      to_string(parameters_[field.name]), to_string(now[field.name])},
                     player_.tick());
            }
        }
        parameters_ = Value{now};
    }

    // A run measures only after a tick, so a metric need not work before the first.
    void sample() {
        std::vector<Value> values;
        try {
            values = sim_.model()->measure(sim_.world());
        } catch (const std::exception&) {
            if (player_.tick() == replay_.last_tick()) {
                throw;
            }
        }
        last_metrics_.clear();
        for (std::size_t i = 0; i != values.size(); ++i) {
            Plot& plot = plot_of(sim_.model()->metric_names()[i]);
            plot.series[0].points.push_back(
                {static_cast<double>(player_.tick()), number_of(values[i])});
            const double number = number_of(values[i]);
            const std::string exact = to_string(values[i]);
            last_metrics_.emplace_back(
                plot.title + " at tick " + std::to_string(player_.tick()),
                exact.size() > 15 && std::isfinite(number) ? short_number(number) : exact);
        }
    }

    const Archive& replay_;

    Catalog catalog_;
    Player player_;
    Simulation sim_;
    std::uint64_t stride_;
    Value first_parameters_;
    Value parameters_;
    bool agrees_ = true;
    RunSummary summary_;
    std::vector<Plot> plots_;
    std::vector<std::pair<std::string, std::string>> last_metrics_;
    TextTable changes_{{"tick", "parameter", "from", "to"}};
};

std::string rows_html(const World& world, const Type& type, std::size_t most) {
    constexpr std::size_t longest_cell = 2000;
    const FlatRows flat{type};
    TextTable rows{flat.columns()};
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
    const std::size_t count = flat.count(world);
    const std::string rest = "The first " + std::to_string(most) +
                             " are shown. For all, use inspect --tick " +
                             std::to_string(world.tick()) + '.';
    return folded_away(type.name() + ": " + std::to_string(count) + (count == 1 ? " row" : " rows"),
                       table(rows) + (count > most ? note(rest) : ""));
}

std::string timeline_section(const ArchiveIndex& archive) {
    const std::size_t count = archive.keyframes.size();
    const std::size_t shown = std::min(count, max_keyframes);
    const std::size_t most_rows = std::clamp<std::size_t>(5000 / shown, 10, 500);
    std::string links;
    std::string states;
    for (std::size_t i = 0; i != shown; ++i) {
        const ArchiveIndex::Keyframe& keyframe =
            archive.keyframes[shown == 1 ? 0 : i * (count - 1) / (shown - 1)];
        const Saved saved = Player{archive, keyframe, nullptr}.stored_world();
        const std::string id = "keyframe-" + std::to_string(i + 1);
        const std::string tick =
            std::to_string(keyframe.tick) + (keyframe.edited ? ", edited" : "");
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

ReplayPage replay_page(const ModelShelf& models, const Archive& replay) {
    if (!replay.is_replay()) {
        throw Error{replay.name() + " is a save, which has no ticks to plot: record a replay"};
    }
    const std::optional<Model> model = models.maker_of(replay);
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
                 html + schedule_section(model ? &*model : nullptr) +
                     timeline_section(index_of(replay))),
            rerun ? rerun->divergence() : ""};
}

}  // namespace takt::detail
