// The only file that sees CLI11. It gathers arguments as text, and leaves their meaning to the
// commands.

#include <takt/cli.hpp>

#include "cli/commands.hpp"
#include "cli/signals.hpp"
#include "text/words.hpp"

#include <CLI/CLI.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <filesystem>
#include <iostream>

namespace takt {
namespace {

using detail::Console;
using detail::ModelShelf;

constexpr int bad_usage = 2;

/// Adds the options of one subcommand.
struct Adder {
    CLI::App& command;

    CLI::Option* optional(const char* name, const char* kind, std::optional<std::string>& value,
                          const std::string& help) const {
        const auto keep = [&value](const std::string& text) { value = text; };
        return command.add_option_function<std::string>(name, keep, help)->type_name(kind);
    }

    CLI::Option* repeated(const char* name, const char* kind, std::vector<std::string>& values,
                          const char* help) const {
        return command.add_option(name, values, help)->type_name(kind)->allow_extra_args(false);
    }

    void required(const char* name, const char* kind, std::string& value, const char* help) const {
        command.add_option(name, value, help)->type_name(kind)->required();
    }

    void model(std::string& value) const {
        required("MODEL", "", value, "The model: a name, or a .lua file");
    }

    CLI::Option* socket(std::optional<std::string>& value) const {
        return optional(
            "--socket", "PATH", value,
            "The bridge's socket (default: " + std::string{detail::default_socket} + ')');
    }

    void threads(std::string& value) const {
        command.add_option("--threads", value, "Most threads to use (default: all cores)")
            ->type_name("N");
    }
};

void add_run_options(CLI::App& run, detail::RunArguments& arguments) {
    const Adder add{run};
    add.optional("--ticks", "N", arguments.ticks,
                 "Ticks to run (default: until the inputs or the model end, or " +
                     std::to_string(detail::default_ticks) + ")");
    add.optional("--seed", "S", arguments.seed, "Seed of every random draw (default: 0)");
    add.repeated("--set", "NAME=VALUE", arguments.settings, "Change a parameter");
    add.repeated("--at", "TICK:NAME=VALUE", arguments.shocks, "Change a parameter from a tick on");
    CLI::Option* init = add.repeated("--init", "TYPE=FILE.csv", arguments.populations,
                                     "Load the population, in place of the model's own");
    add.threads(arguments.threads);
    run.add_flag("--json", arguments.json, "Print the result as one JSON object");
    CLI::Option* inputs = add.optional("--inputs", "FILE", arguments.inputs,
                                       "Actions as CSV or JSON Lines; - is standard input");
    add.repeated("--map", "FIELD=COLUMN", arguments.mappings,
                 "Read a field from a column of another name")
        ->needs(inputs);
    add.optional("--batch-by", "COLUMN", arguments.batch_by,
                 "Make a tick of each run of rows that agree in this column")
        ->needs(inputs);
    add.optional("--bad-rows", "stop|skip", arguments.bad_rows,
                 "With skip, go on past a row that cannot be read")
        ->needs(inputs);
    add.optional("--decimal-mark", "point|comma", arguments.decimal_mark,
                 "Say how the inputs and populations write numbers");
    add.optional("--receipts", "FILE.csv", arguments.receipts, "Write what became of each input");
    add.optional("--rejections", "FILE.csv", arguments.rejections,
                 "Write each rejected set, with the rule behind it");
    add.repeated("--events", "TYPE=FILE.csv", arguments.events, "Write each event of a type");
    add.optional("--metrics", "FILE.csv", arguments.metrics, "Write the metrics after each tick");
    add.repeated("--panel", "TYPE=FILE.csv", arguments.panels,
                 "Write a type's rows after each tick");
    add.optional("--every", "N", arguments.every, "Write metrics and panels only every N ticks");
    add.optional("--dump", "FILE.json", arguments.dump, "Write the final world");
    add.optional("--trace", "FILE.json", arguments.trace, "Write timings for Perfetto");
    add.optional("--save", "FILE", arguments.save, "Write the final state, for --resume");
    add.optional("--resume", "FILE", arguments.resume,
                 "Go on from a save, or from the end of a replay")
        ->excludes(init);
    CLI::Option* record =
        add.optional("--record", "FILE", arguments.record, "Write a replay as the run goes");
    add.optional("--record-detail", "inputs|full", arguments.record_detail,
                 "With full, also record who wrote what")
        ->needs(record);
    run.add_flag("--check-determinism", arguments.check_determinism,
                 "Run each tick twice, and name a rule that differs");
    run.add_flag("--watch", arguments.watch, "Reload the script whenever it is saved");
    CLI::Option* live = run.add_flag("--live", arguments.live,
                                     "Run in real time, and open a bridge for takt console");
    run.add_flag("--paused", arguments.paused, "Wait for the console before the first tick")
        ->needs(live);
    add.socket(arguments.socket)->needs(live);
}

void add_playtest_options(CLI::App& playtest, detail::PlaytestArguments& arguments) {
    const Adder add{playtest};
    add.optional("--matches", "N", arguments.matches, "Matches to play (default: 20)");
    add.optional("--seed", "S", arguments.seed, "Seed of the first (default: 0)");
    add.repeated("--set", "NAME=VALUE", arguments.settings, "Change a parameter");
}

void add_serve_options(CLI::App& serve, detail::ServeArguments& arguments) {
    const Adder add{serve};
    serve.add_option("MODEL", arguments.models, "The models: names, or .lua files")
        ->type_name("")
        ->required();
    add.optional("--host", "H", arguments.host, "The address to listen on (default: 127.0.0.1)");
    add.optional("--port", "P", arguments.port, "Its port; 0 takes any (default: 8080)");
    add.optional("--data", "DIR", arguments.data,
                 "The folder for the matches (default: takt-data)");
    add.optional("--admin-token-file", "FILE", arguments.admin_token_file,
                 "Holds the token that creating a match needs");
    serve.add_flag("--watch", arguments.watch,
                   "Reload a script whenever it is saved, as SIGHUP does");
    add.optional("--max-connections", "N", arguments.max_connections,
                 "Connections at once (default: 10000)");
    add.optional("--rate", "N", arguments.rate, "Requests a second for each seat (default: 500)");
    add.optional("--create-rate", "N", arguments.create_rate,
                 "New matches a second (default: 1000)");
    add.optional("--send-queue", "BYTES", arguments.send_queue,
                 "How far a stream may fall behind (default: 1048576)");
    add.optional("--idle", "SECONDS", arguments.idle,
                 "When a silent connection or match is let go (default: 60)");
    add.optional("--max-match", "BYTES", arguments.max_match,
                 "The largest stored world of a match (default: 8388608)");
}

void add_backup_commands(CLI::App& app, detail::BackupArguments& arguments) {
    for (const auto& [name, help] :
         {std::pair{"backup", "Copy a server's matches to a file, even while it runs"},
          {"restore", "Replace a stopped server's matches with a backup"}}) {
        const Adder add{*app.add_subcommand(name, help)};
        add.required("FILE", "", arguments.file, "The backup");
        add.optional("--data", "DIR", arguments.data,
                     "The folder for the matches (default: takt-data)");
    }
}

void add_console_options(CLI::App& console, detail::ConsoleArguments& arguments) {
    Adder{console}.socket(arguments.socket);
    console.add_flag("--json", arguments.json, "Print the bridge's own lines");
    console
        .add_option("COMMAND", arguments.words,
                    "One command, such as help (default: read them from standard input)")
        ->type_name("");
}

void add_sweep_options(CLI::App& sweep, detail::SweepArguments& arguments) {
    const Adder add{sweep};
    add.repeated("--vary", "NAME=A,B,C", arguments.variations, "Try each of these values");
    add.repeated("--set", "NAME=VALUE", arguments.settings, "Change a parameter for all runs");
    add.required("--seeds", "N", arguments.seeds, "Run each point with seeds 0 to N - 1");
    add.optional("--ticks", "N", arguments.ticks, "Ticks for each run (default: as for run)");
    add.required("--out", "FILE.csv", arguments.out,
                 "One row a run; an unfinished file is resumed");
    add.threads(arguments.threads);
    add.optional("--shard", "I/N", arguments.shard, "Do only the Ith of N equal shares");
    add.optional("--from", "SAVE", arguments.from, "Start each run from a save, reseeded");
}

void add_judging_options(CLI::App& verify, detail::ArchiveArguments& arguments) {
    const Adder add{verify};
    CLI::Option* model = add.optional("--model", "MODEL", arguments.model,
                                      "Accept only actions, from this model's own start");
    add.repeated("--set", "NAME=VALUE", arguments.settings, "Change a parameter of that start")
        ->needs(model);
    add.optional("--seed", "S|any", arguments.seed, "Its seed (default: 0)")->needs(model);
    add.optional("--max-ticks", "N", arguments.max_ticks, "Refuse a replay with more ticks");
    add.optional("--max-seconds", "S", arguments.max_seconds, "Refuse one that takes longer");
    add.optional("--max-memory", "BYTES", arguments.max_memory,
                 "Refuse one that takes more, such as 512M");
}

void add_archive_commands(CLI::App& app, detail::ArchiveArguments& arguments) {
    CLI::App& verify =
        *app.add_subcommand("verify", "Run replays again, and find where they differ");
    verify.add_option("REPLAY", arguments.files, "The replays")->type_name("")->required();
    Adder{verify}.threads(arguments.threads);
    verify.add_flag("--json", arguments.json, "Print one JSON object for each replay");
    add_judging_options(verify, arguments);
    CLI::App& diff = *app.add_subcommand("diff", "Compare two saves or replays");
    diff.add_option("FILE", arguments.files, "The two files")
        ->type_name("")
        ->required()
        ->expected(2);
    diff.add_flag("--json", arguments.json, "Print one JSON object");
    CLI::App& inspect = *app.add_subcommand("inspect", "Print a save or a replay as JSON");
    inspect.add_option("FILE", arguments.files, "The file")->type_name("")->required()->expected(1);
    Adder{inspect}.optional("--tick", "N", arguments.tick,
                            "The tick of a replay to show (default: its last)");
    CLI::App& report = *app.add_subcommand("report", "Plot a replay or a sweep in one HTML page");
    report.add_option("FILE", arguments.files, "A replay, a sweep's CSV, or each of its shards")
        ->type_name("")
        ->required();
    Adder{report}.required("-o,--out", "FILE.html", arguments.page, "The page to write");
}

void add_doctor_options(CLI::App& doctor, detail::DoctorArguments& arguments) {
    doctor.add_flag("--strict", arguments.strict, "Exit with 1 on any finding");
    CLI::Option* json = doctor.add_flag("--json", arguments.json, "Print one JSON object");
    doctor.add_flag("--dot", arguments.dot, "Print a graph for Graphviz")->excludes(json);
}

/// Refuses an argument that nothing took, naming the nearest that `command` knows.
void refuse_extras(const CLI::App& command) {
    if (command.remaining().empty()) {
        return;
    }
    const std::string extra = command.remaining().front();
    const bool is_option = extra.starts_with("--");
    std::vector<std::string> known;
    for (const CLI::Option* option : command.get_options()) {
        if (is_option && !option->get_lnames().empty()) {
            known.push_back("--" + option->get_lnames().front());
        }
    }
    for (const CLI::App* subcommand :
         command.get_subcommands([&](const CLI::App*) { return !is_option; })) {
        known.push_back(subcommand->get_name());
    }
    const std::string problem = "unexpected argument " + detail::in_quotes(extra);
    throw Error{known.empty()
                    ? problem
                    : problem + ": " + detail::nearest_of(extra.substr(0, extra.find('=')), known)};
}

/// False if all that was asked for was help or the version, which has been printed.
bool parse(CLI::App& app, std::span<const std::string> words, const Console& console) {
    std::optional<std::string> problem;
    try {
        app.parse(std::vector<std::string>{words.rbegin(), words.rend()});
    } catch (const CLI::Success& request) {
        app.exit(request, console.out, console.err);
        return false;
    } catch (const CLI::ParseError& error) {
        problem = error.what();
    }
    refuse_extras(app);
    std::string command = app.get_name();
    for (const CLI::App* subcommand : app.get_subcommands()) {
        refuse_extras(*subcommand);
        command += ' ' + subcommand->get_name();
    }
    if (problem) {
        throw Error{*problem + ": see " + command + " --help"};
    }
    return true;
}

int dispatch(const std::string& program, std::span<const std::string> words,
             const ModelShelf& models, const Console& console) {
    CLI::App app{"Runs deterministic simulations.", program};
    app.allow_extras()->require_subcommand(0, 1)->set_version_flag("--version",
                                                                   "takt " TAKT_VERSION);
    app.get_formatter()->column_width(34);
    std::string model;
    CLI::App& list = *app.add_subcommand("models", "List the models, or describe one");
    list.add_option("MODEL", model, "The model to describe")->type_name("");
    CLI::App& run = *app.add_subcommand("run", "Run a model");
    detail::RunArguments arguments;
    Adder{run}.model(arguments.model);
    add_run_options(run, arguments);
    CLI::App& sweep = *app.add_subcommand("sweep", "Run a grid of parameters times seeds");
    Adder{sweep}.model(model);
    detail::SweepArguments sweep_arguments;
    add_sweep_options(sweep, sweep_arguments);
    CLI::App& doctor =
        *app.add_subcommand("doctor", "Show a model's order, and what is amiss in it");
    Adder{doctor}.model(model);
    detail::DoctorArguments doctor_arguments;
    add_doctor_options(doctor, doctor_arguments);
    CLI::App& playtest = *app.add_subcommand("playtest", "Check a game by playing it at random");
    Adder{playtest}.model(model);
    detail::PlaytestArguments playtest_arguments;
    add_playtest_options(playtest, playtest_arguments);

    CLI::App& serve = *app.add_subcommand("serve", "Serve matches over HTTP and WebSocket");
    detail::ServeArguments serve_arguments;
    add_serve_options(serve, serve_arguments);
    detail::BackupArguments backup_arguments;
    add_backup_commands(app, backup_arguments);

    CLI::App& attach = *app.add_subcommand("console", "Talk to a run that is --live");
    detail::ConsoleArguments console_arguments;
    add_console_options(attach, console_arguments);

    detail::ArchiveArguments archive_arguments;
    add_archive_commands(app, archive_arguments);

    if (!parse(app, words, console)) {
        return 0;
    }
    if (run.parsed()) {
        return detail::run_model(models.find(arguments.model, arguments.resume), arguments,
                                 console);
    }
    if (playtest.parsed()) {
        return detail::playtest_model(models.find(model), playtest_arguments, console);
    }
    if (serve.parsed()) {
        return detail::serve_models(models, serve_arguments, console);
    }
    if (app.got_subcommand("backup")) {
        return detail::back_up_matches(backup_arguments, console);
    }
    if (app.got_subcommand("restore")) {
        return detail::restore_matches(backup_arguments, console);
    }
    if (attach.parsed()) {
        return detail::run_console(console_arguments, console);
    }
    if (sweep.parsed()) {
        return detail::sweep_model(models.find(model, sweep_arguments.from), sweep_arguments,
                                   console);
    }
    if (doctor.parsed()) {
        return detail::examine_model(models.find(model), doctor_arguments, console);
    }
    for (const auto& [name, command] : {std::pair{"verify", &detail::verify_replays},
                                        {"diff", &detail::diff_files},
                                        {"inspect", &detail::inspect_file},
                                        {"report", &detail::write_report}}) {
        if (app.got_subcommand(name)) {
            return command(models, archive_arguments, console);
        }
    }
    if (list.parsed()) {
        return model.empty() ? detail::list_models(models, console)
                             : detail::describe_model(models.find(model), console);
    }
    console.err << app.help();
    return bad_usage;
}

/// Else the first file to be opened would become standard error, and get what is written there.
/// Each stand-in is open the wrong way round, so using it still fails as it would have.
void fill_closed_descriptors() {
    for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (::fcntl(standard, F_GETFD) == -1) {
            ::open("/dev/null", standard == STDIN_FILENO ? O_WRONLY : O_RDONLY);
        }
    }
}

int run_on(const std::vector<std::string>& arguments, const ModelShelf& models,
           const Console& console) {
    const std::string program =
        arguments.empty() ? "takt" : std::filesystem::path{arguments[0]}.filename().string();
    try {
        const int status = dispatch(
            program, std::span{arguments}.subspan(arguments.empty() ? 0 : 1), models, console);
        if (!console.out.flush()) {
            throw Error{"cannot write to standard output"};
        }
        return status;
    } catch (const Error& error) {
        console.err << program << ": " << detail::well_formed(error.what()) << '\n';
        return bad_usage;
    } catch (const std::bad_alloc&) {
        console.err << program << ": out of memory\n";
    } catch (const std::exception& error) {
        console.err << program << ": " << error.what() << '\n';
    }
    return 1;
}

}  // namespace

int run_command_line(int argc, const char* const* argv, const std::vector<Model>& models,
                     const std::vector<Library>& libraries) {
    fill_closed_descriptors();
    detail::clean_up_on_signals();
    return run_on({argv, argv + argc}, ModelShelf{{models, libraries}},
                  {std::cout, std::cerr, ::isatty(STDERR_FILENO) == 1, true});
}

int run_command_line(const std::vector<std::string>& arguments, const std::vector<Model>& models,
                     std::ostream& out, std::ostream& err, const std::vector<Library>& libraries) {
    return run_on(arguments, ModelShelf{{models, libraries}}, {out, err});
}

}  // namespace takt
