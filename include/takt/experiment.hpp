#pragma once

// Runs and sweeps of a model with input and output files, as in `takt run` and `takt sweep`. Link
// `takt::experiment`. Bad input throws `Error`, which names options as on the command line.

#include <takt/input.hpp>
#include <takt/model.hpp>
#include <takt/ranks.hpp>

namespace takt {

/// The length of a run, in ticks, when nothing else ends it.
inline constexpr std::uint64_t default_ticks = 100;

/// A parameter's name and its value, in the format of `from_text`.
struct Setting {
    std::string name;
    std::string value;
};

/// Returns the model's default parameters with `settings` applied.
Value parameters_with(const Model& model, const std::vector<Setting>& settings);

/// A parameter change that is made just before `tick`.
struct Shock {
    std::uint64_t tick = 0;
    Setting setting;
};

/// A file that holds the rows or the events of one type.
struct TypeFile {
    std::string type;
    std::string path;
};

/// Pairs of a field and the column that it is read from.
using ColumnMapping = std::vector<std::pair<std::string, std::string>>;

/// A file of actions, in CSV or JSON Lines.
struct InputFile {
    std::string path;
    ColumnMapping mapping{};
    std::optional<std::string> batch_by{};  ///< Adjacent rows equal in this column share a tick.
    bool skips_bad_rows = false;
};

/// What a `Run` reads, does and writes. docs/command.md describes the option behind each member.
struct RunOptions {
    std::optional<std::uint64_t> ticks{};  ///< If unset, the inputs or the model end the run.
    std::optional<Seed> seed{};            ///< If unset, 0 or the seed of the resumed file.
    std::vector<Setting> settings{};
    std::vector<Shock> shocks{};
    std::vector<TypeFile> populations{};  ///< These replace the model's own population.
    std::optional<InputFile> inputs{};
    std::optional<DecimalMark> decimal_mark{};
    std::optional<std::string> resume{};

    // The files to write. Only the recording appears before `Run::finish`.
    std::optional<std::string> metrics{};
    std::vector<TypeFile> panels{};
    std::uint64_t every = 1;  ///< The ticks between two rows of metrics and panels.
    std::vector<TypeFile> events{};
    std::optional<std::string> receipts{};
    std::optional<std::string> rejections{};
    std::optional<std::string> dump{};
    std::optional<std::string> trace{};
    std::optional<std::string> save{};
    std::optional<std::string> record{};
    RecordOptions::Detail record_detail = RecordOptions::Detail::inputs;

    unsigned threads = 0;
    bool check_determinism = false;
    bool is_open_ended = false;  ///< Without `ticks`, only the model or the caller ends it.
    std::shared_ptr<spdlog::logger> logger{};

    /// Is called once the simulation has been set up, before the inputs and outputs are opened.
    std::function<void(Simulation&)> on_start{};

    /// Applies to each population whose type has the field. "Type.field" applies to one type.
    ColumnMapping population_mapping{};
};

/// Counts the rejections that had one reason. Entity ids in the reason are masked as `#N`.
struct RejectionCount {
    std::string reason;
    std::uint64_t count = 0;
    std::uint64_t first_tick = 0;
    std::string first_rule{};
};

/// The outcome of a run.
struct RunResult {
    std::string model;
    std::uint64_t seed = 0;
    std::uint64_t ticks = 0;
    std::uint64_t hash = 0;
    std::uint64_t accepted = 0;
    std::uint64_t rejected = 0;
    std::uint64_t failures = 0;
    std::string first_failure;
    std::optional<std::uint64_t> bad_rows;  ///< Counted only with `skips_bad_rows`.
    std::vector<RejectionCount> reasons;    ///< Most frequent first, and at most 1,000.
    std::vector<std::pair<std::string, Value>> metrics;  ///< Empty for a metric that threw.
};

/// One run of a model. If it is destroyed before `finish`, every file is left as it was.
///
///     takt::Run run{model, {.ticks = 50, .settings = {{"agents", "1000"}}, .metrics = "m.csv"}};
///     const takt::RunResult result = run.finish();
class Run {
public:
    /// Sets up or resumes the model, and opens the files.
    Run(const Model& model, RunOptions options);
    Run(Run&& other) noexcept;
    Run& operator=(Run&& other) noexcept;
    ~Run();

    /// Returns whether there is another tick to run.
    [[nodiscard]] bool has_next_tick() const;

    /// Runs the next tick with its shocks and inputs, and writes its output rows. Returns null if
    /// no tick is left.
    const TickReport* step();

    /// Ends the run with no further ticks. A non-empty `failure` is logged, and counted in the
    /// result.
    void stop(const std::string& failure = {});

    /// Runs the remaining ticks, and moves the output files into place. Call it only once.
    RunResult finish();

    /// Keeps the replay that has been recorded so far, even if the run is never finished.
    void keep_recording();

    /// Returns the simulation, to read, edit or reload between two ticks.
    [[nodiscard]] Simulation& sim();

    /// Returns the fraction of the run that is done, from 0 to 1, if the run's length is known.
    [[nodiscard]] std::optional<double> progress() const;

private:
    class State;

    std::unique_ptr<State> state_;
};

/// The values that a sweep tries for one parameter. Among `variations`, a number's value can also
/// be a range, such as "0:1:0.25" for 0 to 1 in steps of a quarter.
struct VariedParameter {
    std::string name;
    std::vector<std::string> values;
};

/// The rows of a design, times a grid of parameters, times seeds. docs/experiments.md describes the
/// option behind each member.
struct SweepOptions {
    std::string out;  ///< A CSV file with one row per run. An unfinished file is resumed.
    std::uint64_t seeds = 1;
    std::vector<VariedParameter> variations{};
    std::vector<Setting> settings{};
    std::optional<std::uint64_t> ticks{};
    std::optional<std::string> from{};  ///< A save that each run starts from.
    std::uint64_t shards = 1;  ///< Only runs whose number modulo `shards` is `shard` are done.
    std::uint64_t shard = 0;
    unsigned threads = 0;
    std::shared_ptr<spdlog::logger> logger{};

    /// Called on the caller's thread after each run. If it throws, no more runs are started.
    std::function<void(std::uint64_t done, std::uint64_t runs)> on_progress{};

    /// A design has one point in each row. Give either its columns, or a file that holds them.
    std::vector<VariedParameter> design{};
    std::optional<std::string> design_file{};

    // These work as in `RunOptions`. Each output file holds the rows of all runs.
    std::vector<TypeFile> populations{};
    ColumnMapping population_mapping{};
    std::optional<DecimalMark> decimal_mark{};
    std::vector<Shock> shocks{};
    std::optional<std::string> metrics{};
    std::vector<TypeFile> panels{};
    std::uint64_t every = 1;
    std::vector<TypeFile> events{};

    /// Identifies the code of the rules, if the running executable does not. Results are kept only
    /// from a sweep of the same program.
    std::string program{};

    static constexpr std::uint64_t max_runs = 10'000'000;
};

struct SweepResult {
    std::uint64_t runs = 0;
    std::uint64_t kept = 0;  ///< The runs that were already in the file.
    std::uint64_t failed = 0;
};

/// A sweep whose runs the caller distributes. One process opens it and adds the results, which can
/// come from a `Sweep` of the same `name` in any other.
///
///     takt::Sweep sweep{model, options};
///     for (const std::uint64_t number : sweep.open()) { sweep.add(number, *sweep.run(number)); }
///     sweep.finish();
class Sweep {
public:
    /// Checks the options and reads the design, but writes nothing.
    Sweep(const Model& model, SweepOptions options);
    Sweep(Sweep&& other) noexcept;
    Sweep& operator=(Sweep&& other) noexcept;
    ~Sweep();

    /// Returns a digest of the program and of everything in the options that affects a result.
    [[nodiscard]] std::string name() const;

    /// Opens and locks the files, and returns the numbers of the runs that they lack.
    std::vector<std::uint64_t> open();

    /// Does one run, on any thread, and returns its result as bytes. A failure is also a result.
    /// Returns nullopt if `goes_on`, which is asked before each tick, returns false.
    [[nodiscard]] std::optional<std::string> run(std::uint64_t number,
                                                 const std::function<bool()>& goes_on = {}) const;

    /// Appends the result of a run to the files, and calls `on_progress`.
    void add(std::uint64_t number, std::string_view result);

    /// Sorts the files, and closes them.
    SweepResult finish();

private:
    struct State;

    std::unique_ptr<State> state_;
};

/// Runs a sweep. Every rank must call this. Only the leader writes the file and gets the result.
///
///     takt::sweep(model, {.out = "runs.csv", .seeds = 20, .variations = {{"tax", {"0", "0.1"}}}});
SweepResult sweep(const Model& model, const SweepOptions& options, const Ranks& ranks = {});

/// The input and output of an HTML report.
struct ReportOptions {
    std::vector<std::string> files;  ///< One replay, files of metrics, or the files of one sweep.
    std::string out;
    std::vector<Model> models{};  ///< A file's model is looked up here by name.

    /// If set, returns a replay's model in place of that lookup. Scripted models need this.
    std::function<std::optional<Model>(const Archive&)> model_of{};
};

/// Describes any problem with a replay. The report covers the ticks before the problem.
struct ReportResult {
    std::string defect{};  ///< See `Archive::defect`.
    bool is_cut_off = false;
    std::string divergence{};  ///< Set if a rerun tick differed from the recording.
};

ReportResult write_report(const ReportOptions& options);

}  // namespace takt
