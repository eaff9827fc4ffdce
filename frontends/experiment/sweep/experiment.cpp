#include "experiment/sweep/experiment.hpp"

#include "experiment/input/population.hpp"
#include "experiment/output/csv_cell.hpp"
#include "experiment/shocks.hpp"
#include "experiment/sweep/sweep_row.hpp"

#include <takt/platform.hpp>
#include <takt/text.hpp>

#include <list>
#include <sstream>

namespace takt::frontend {
namespace {

Options quietly_on_one_thread() {
    return {.threads = 1, .logger = silent_logger()};
}

RunOptions options_of_each_run(const Model& model, const SweepOptions& asked) {
    if (asked.from && !asked.populations.empty()) {
        throw Error{"--from goes on with the saved population, so leave out --init"};
    }
    if (asked.populations.empty() && !asked.population_mapping.empty()) {
        throw Error{"--map requires --init"};
    }
    return {.ticks = tick_limit(model, asked.ticks),
            .shocks = asked.shocks,
            .populations = asked.populations,
            .decimal_mark = asked.decimal_mark,
            .resume = asked.from,
            .metrics = asked.metrics,
            .panels = asked.panels,
            .every = asked.every,
            .events = asked.events,
            .threads = 1,
            .population_mapping = asked.population_mapping};
}

std::string name_for(std::string_view text) {
    return 'x' + hexadecimal(digest(text));
}

std::string digest_of_population(const std::string& path) {
    if (std::error_code ignored;
        !std::filesystem::is_regular_file(platform::path_of(path), ignored)) {
        throw Error{path + ": each run of a sweep reads its population, so it must be a file"};
    }
    return name_for(platform::File::open_to_read(path).read_all());
}

}  // namespace

Experiment::Experiment(Model model, const SweepOptions& asked)
    : model_{std::move(model)},
      each_run_{options_of_each_run(model_, asked)},
      start_{asked.from ? model_.resume(Archive::open(*asked.from), quietly_on_one_thread())
                        : Simulation{model_.rules(), quietly_on_one_thread()}},
      grid_{model_, model_.parameters_in(start_.world()), asked},
      warnings_{grid_.warnings()} {
    // Rules are code, so only the program shows whether they have changed. The build id that a save
    // holds is not enough, since not every linker writes one.
    name_ = name_for(text_of_options() + ' ' +
                     name_for(asked.program.empty() ? platform::program_bytes() : asked.program) +
                     hexadecimal(Archive::from_bytes(start_.save()).digest()));
    std::list<std::ostringstream> headers;
    const auto open = [&](const std::string& path, const std::string& option) -> std::ostream& {
        series_.push_back({path, option, {}});
        return headers.emplace_back();
    };
    const Observations unused{each_run_, start_, open, label_of(0)};
    for (Series& each : series_) {
        each.header = headers.front().str();
        headers.pop_front();
    }
    check_start();
}

std::string Experiment::text_of_options() const {
    std::ostringstream text;
    text << (each_run_.ticks ? std::to_string(*each_run_.ticks) : "") << '\n';
    for (const auto& [tick, setting] : each_run_.shocks) {
        text << "at " << tick << ' ' << setting.name << '=' << setting.value << '\n';
    }
    for (const auto& [type, path] : each_run_.populations) {
        text << "init " << type << digest_of_population(path) << '\n';
    }
    for (const auto& [field, column] : each_run_.population_mapping) {
        text << "map " << field << '=' << column << '\n';
    }
    text << (each_run_.decimal_mark ? static_cast<int>(*each_run_.decimal_mark) : -1)
         << each_run_.metrics.has_value() << each_run_.every;
    for (const auto* files : {&each_run_.panels, &each_run_.events}) {
        for (const TypeFile& file : *files) {
            text << ' ' << file.type;
        }
    }
    return text.str();
}

/// Finds the mistakes that would fail every run alike, before any file is changed.
void Experiment::check_start() {
    for (const auto& [tick, setting] : each_run_.shocks) {
        static_cast<void>(parse_parameter(model_, "--at", setting.name, setting.value));
        warnings_.push_back(warning_if_too_late(model_, setting.name));
        if (tick <= start_.world().tick() ||
            tick - start_.world().tick() > each_run_.ticks.value_or(UINT64_MAX)) {
            warnings_.push_back("--at " + std::to_string(tick) + ": no run has that tick");
        }
    }
    for (const std::string& parameter : grid_.changed()) {
        warnings_.push_back(each_run_.resume ? warning_if_too_late(model_, parameter) : "");
    }
    std::erase(warnings_, "");
    if (each_run_.populations.empty()) {
        return;
    }
    std::optional<Simulation> sim;
    try {
        sim = set_up(0, grid_.parameters_of(0));
    } catch (const Error&) {
        return;  // The model may refuse only this point, which its row then says.
    }
    std::ranges::copy(populate(*sim), std::back_inserter(warnings_));
}

std::string Experiment::name_of(std::uint64_t run) const {
    return name_for(name_ + std::to_string(grid_.seed_of(run)) +
                    parameter_cells(grid_.parameters_of(run)));
}

RunLabel Experiment::label_of(std::uint64_t run) const {
    RunLabel label{{"run", "seed"}, name_of(run) + ',' + std::to_string(grid_.seed_of(run)) + ','};
    const Value parameters = grid_.parameters_of(run);
    for (const std::string& name : grid_.varied()) {
        label.columns.push_back(name);
        label.cells += csv_value(parameters[name]) + ',';
    }
    return label;
}

Simulation Experiment::set_up(Seed seed, ValueView parameters) const {
    std::unique_lock lock{mutex_};
    Simulation sim = start_.fork(seed);
    lock.unlock();
    if (!each_run_.resume) {
        model_.run_setup(sim, parameters);
    } else if (!grid_.changed().empty()) {
        model_.change_parameters(sim, parameters);
    }
    return sim;
}

std::vector<std::string> Experiment::populate(Simulation& sim) const {
    if (each_run_.populations.empty()) {
        each_run_.resume ? void() : model_.run_population(sim);
        return {};
    }
    OutputFiles none;
    EntityNames names{sim, [](const std::string& /*unused*/) {}};
    return load_population(sim, each_run_, names, none);
}

std::vector<std::string> Experiment::results_of(std::uint64_t run,
                                                const std::function<bool()>& goes_on) const {
    const Value parameters = grid_.parameters_of(run);
    std::vector<std::string> results(1 + series_.size());
    try {
        Simulation sim = set_up(grid_.seed_of(run), parameters);
        populate(sim);
        Shocks shocks{model_, sim.world(), each_run_.shocks};
        std::vector<std::ostringstream> texts(series_.size());
        auto next = texts.begin();
        Observations observations{
            each_run_, sim,
            [&](const std::string&, const std::string&) -> std::ostream& { return *next++; },
            series_.empty() ? RunLabel{} : label_of(run)};
        // A metric that has no value at the start is no failure.
        observations.write({}, sim.world(),
                           [&] { return RunSummary{}.measure(model_, sim.world()); });
        RunSummary summary;
        for (std::uint64_t done = 0; done != each_run_.ticks && !model_.has_ended(sim.world());
             ++done) {
            if (goes_on && !goes_on()) {
                return {};
            }
            shocks.apply(sim);
            const TickReport& report = sim.tick();
            summary.add(report);
            observations.write(report, sim.world(),
                               [&] { return summary.measure(model_, sim.world()); });
        }
        summary.finish(model_, sim.world());
        for (std::size_t i = 0; i != series_.size(); ++i) {
            results[i + 1] = std::move(texts[i]).str().substr(series_[i].header.size());
        }
        results[0] = sweep_row(parameters, summary, name_);
    } catch (const std::exception& error) {
        results[0] = sweep_row(model_, grid_.seed_of(run), parameters, name_, error.what());
    } catch (...) {
        results[0] = sweep_row(model_, grid_.seed_of(run), parameters, name_, exception_text());
    }
    return results;
}

}  // namespace takt::frontend
