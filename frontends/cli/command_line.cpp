// The only translation unit that sees CLI11. It gathers the arguments of each command.

#include <takt/cli.hpp>
#include <takt/platform.hpp>
#include <takt/text.hpp>

#include "cli/arguments.hpp"
#include "cli/server_options.hpp"

#include <CLI/CLI.hpp>

#include <filesystem>
#include <iostream>

namespace takt {
namespace {

using namespace frontend;

constexpr int bad_usage = 2;

/// Adds the options for a start and its shocks, which a run and a sweep share. Returns `--init`.
template <class Options>
CLI::Option* add_start_options(const Adder& add, Options& options) {
    add.each(
        "--at", "TICK:NAME=VALUE", [&](Text text) { options.shocks.push_back(split_shock(text)); },
        "Change a parameter from a tick on");
    const auto map = [&](Text text) {
        options.population_mapping.push_back(split_assignment(text, "--map FIELD=COLUMN"));
    };
    CLI::Option* init = add.type_files("--init", options.populations,
                                       "Load the population, in place of the model's own");
    add.each("--map", "FIELD=COLUMN", map, "Read a field from a column of another name");
    add.once(
        "--decimal-mark", "point|comma",
        [&](Text text) { options.decimal_mark = parse_mark(text); },
        "Say how the files that are read write numbers");
    return init;
}

/// Adds the options for rows by tick, which a run and a sweep share. Returns `--every`.
template <class Options>
CLI::Option* add_series_options(const Adder& add, Options& options) {
    add.type_files("--events", options.events, "Write each event of a type");
    add.optional("--metrics", "FILE.csv", options.metrics, "Write the metrics after each tick");
    add.type_files("--panel", options.panels, "Write a type's rows after each tick");
    return add.count("--every", "N", options.every, "Write metrics and panels only every N ticks",
                     UINT64_MAX, 1);
}

void add_run_options(const Adder& add, RunArguments& arguments) {
    RunOptions& options = arguments.options;
    const auto file = [&options]() -> InputFile& {
        return options.inputs ? *options.inputs : options.inputs.emplace();
    };
    add.count("--ticks", "N", options.ticks,
              "Ticks to run (default: until the inputs or the model end, or " +
                  std::to_string(default_ticks) + ")");
    add.count("--seed", "S", options.seed, "Seed of every random draw (default: 0)");
    add.settings(options.settings, "Change a parameter");
    CLI::Option* init = add_start_options(add, options);
    add.threads(options.threads);
    add.command.add_flag("--json", arguments.json, "Print the result as one JSON object");

    CLI::Option* inputs = add.once(
        "--inputs", "FILE", [file](Text text) { file().path = text; },
        "Actions as CSV or JSON Lines; - is standard input");
    add.once(
           "--batch-by", "COLUMN", [file](Text text) { file().batch_by = text; },
           "Make a tick of each run of rows that agree in this column")
        ->needs(inputs);
    const auto bad_rows = [file](Text text) {
        file().skips_bad_rows = is_second("--bad-rows", text, "stop", "skip");
    };
    add.once("--bad-rows", "stop|skip", bad_rows, "With skip, go on past a row that cannot be read")
        ->needs(inputs);

    add.optional("--receipts", "FILE.csv", options.receipts, "Write what became of each input");
    add.optional("--rejections", "FILE.csv", options.rejections,
                 "Write each rejected set, with the rule behind it");
    add_series_options(add, options)->each([&](Text /*text*/) { arguments.has_every = true; });
    add.optional("--dump", "FILE.json", options.dump, "Write the final world");
    add.optional("--trace", "FILE.json", options.trace, "Write timings for Perfetto");
    add.optional("--save", "FILE", options.save, "Write the final state, for --resume");
    add.optional("--resume", "FILE", options.resume,
                 "Go on from a save, or from the end of a replay")
        ->excludes(init);
    CLI::Option* record =
        add.optional("--record", "FILE", options.record, "Write a replay as the run goes");
    const auto record_detail = [&](Text text) {
        const bool is_full = is_second("--record-detail", text, "inputs", "full");
        options.record_detail =
            is_full ? RecordOptions::Detail::full : RecordOptions::Detail::inputs;
    };
    add.once("--record-detail", "inputs|full", record_detail,
             "With full, also record who wrote what")
        ->needs(record);
    add.command.add_flag("--check-determinism", options.check_determinism,
                         "Run each tick twice, and name a rule that differs");
    add.command.add_flag("--watch", arguments.watch, "Reload the script whenever it is saved");
    CLI::Option* live = add.command.add_flag(
        "--live", arguments.live, "Run in real time, and open a bridge for takt console");
    add.command
        .add_flag("--paused", arguments.paused, "Wait for the console before the first tick")
        ->needs(live);
    add.socket(arguments.socket)->needs(live);
}

void add_playtest_options(const Adder& add, PlaytestArguments& arguments) {
    add.count("--matches", "N", arguments.options.matches, "Matches to play (default: 20)",
              UINT64_MAX, 1);
    add.count("--seed", "S", arguments.options.seed, "Seed of the first (default: 0)");
    add.settings(arguments.settings, "Change a parameter");
}

void add_console_options(const Adder& add, ConsoleArguments& arguments) {
    add.socket(arguments.socket);
    add.command.add_flag("--json", arguments.json, "Print the bridge's own lines");
    add.command
        .add_option("COMMAND", arguments.words,
                    "One command, such as help (default: read them from standard input)")
        ->type_name("");
}

void add_sweep_options(const Adder& add, SweepOptions& options) {
    const auto vary = [&](Text text) {
        const auto [name, values] = split_assignment(text, "--vary NAME=A,B,C");
        options.variations.push_back({name, split_values(values)});
    };
    add.each("--vary", "NAME=A,B,C", vary, "Try each of these values, or a range FROM:TO:STEP");
    add.optional("--design", "FILE.csv", options.design_file,
                 "Run one point for each row, whose columns are parameters");
    add.settings(options.settings, "Change a parameter for all runs");
    add.count("--seeds", "N", options.seeds, "Run each point with seeds 0 to N - 1",
              SweepOptions::max_runs, 1)
        ->required();
    add.count("--ticks", "N", options.ticks, "Ticks for each run (default: as for run)");
    add.required("--out", "FILE.csv", options.out, "One row a run; an unfinished file is resumed");
    add.threads(options.threads);
    add.once(
        "--shard", "I/N", [&](Text text) { parse_shard(text, options); },
        "Do only the Ith of N equal shares");
    CLI::Option* init = add_start_options(add, options);
    add.optional("--from", "SAVE", options.from, "Start each run from a save, reseeded")
        ->excludes(init);
    add_series_options(add, options);
}

void add_judging_options(const Adder& add, ArchiveArguments& arguments) {
    CLI::Option* model = add.optional("--model", "MODEL", arguments.model,
                                      "Accept only actions, from this model's own start");
    add.settings(arguments.settings, "Change a parameter of that start")->needs(model);
    JudgeOptions& options = arguments.judging;
    const auto seed = [&](Text text) {
        options.seed =
            text == "any" ? std::nullopt : std::optional<Seed>{parse_count("--seed", text)};
    };
    add.once("--seed", "S|any", seed, "Its seed (default: 0)")->needs(model);
    add.count("--max-ticks", "N", options.limits.ticks, "Refuse a replay with more ticks",
              UINT64_MAX, 1);
    const auto seconds = [&](Text text) {
        options.limits.time = parse_seconds("--max-seconds", text);
    };
    add.once("--max-seconds", "S", seconds, "Refuse one that takes longer");
    const auto memory = [&](Text text) {
        options.limits.memory = parse_memory("--max-memory", text);
    };
    add.once("--max-memory", "BYTES", memory, "Refuse one that takes more, such as 512M");
}

void add_archive_commands(const Adder& app, ArchiveArguments& arguments) {
    const auto add_files = [&](const Adder& add, const char* name, const char* help) {
        return add.command.add_option(name, arguments.files, help)->type_name("")->required();
    };
    const Adder verify = app.subcommand("verify", "Run replays again, and find where they differ");
    add_files(verify, "REPLAY", "The replays");
    verify.threads(arguments.judging.threads);
    verify.command.add_flag("--json", arguments.json, "Print one JSON object for each replay");
    add_judging_options(verify, arguments);
    const Adder diff = app.subcommand("diff", "Compare two saves or replays");
    add_files(diff, "FILE", "The two files")->expected(2);
    diff.command.add_flag("--json", arguments.json, "Print one JSON object");
    const Adder inspect = app.subcommand("inspect", "Print a save or a replay as JSON");
    add_files(inspect, "FILE", "The file")->expected(1);
    inspect.count("--tick", "N", arguments.tick,
                  "The tick of a replay to show (default: its last)");
    const Adder report =
        app.subcommand("report", "Plot a replay, metrics or a sweep in one HTML page");
    add_files(report, "FILE", "A replay, files of metrics, a sweep's CSV, or each of its shards");
    report.required("-o,--out", "FILE.html", arguments.page, "The page to write");
}

void add_why_options(const Adder& add, WhyArguments& arguments) {
    add.command.add_option("REPLAY", arguments.replay, "The replay")->type_name("")->required();
    add.required("ENTITY", "", arguments.row,
                 "An entity's name or id, a table's key, or \"resource\"");
    add.optional("TYPE.FIELD", "", arguments.path,
                 "The value, such as Purse.coins, or a whole row");
    add.count("--tick", "N", arguments.options.tick,
              "Explain the value after this tick (default: the last)");
    add.count<std::size_t>("--limit", "N", arguments.options.limit, "List only the newest N writes",
                           SIZE_MAX, 1);
    add.command.add_flag("--json", arguments.json, "Print one JSON object for each write");
}

void add_explore_options(const Adder& add, ExploreArguments& arguments) {
    add.command
        .add_option("SUBJECT", arguments.subjects,
                    "A replay, two replays to compare, or a model to run")
        ->type_name("")
        ->required()
        ->expected(1, 2);
    add.count<std::uint16_t>("--port", "N", arguments.port,
                             "The port, where 0 is any (default: 8090, or any if that is taken)",
                             UINT16_MAX);
    add.count("--seed", "S", arguments.seed, "Seed of a model's run (default: 0)");
    add.settings(arguments.settings, "Change a parameter of a model");
    add.threads(arguments.threads);
}

void add_doctor_options(const Adder& add, DoctorArguments& arguments) {
    add.command.add_flag("--strict", arguments.strict, "Exit with 1 on any finding");
    CLI::Option* json = add.command.add_flag("--json", arguments.json, "Print one JSON object");
    add.command.add_flag("--dot", arguments.dot, "Print a graph for Graphviz")->excludes(json);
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
    const std::string problem = "unexpected argument " + in_quotes(extra);
    throw Error{known.empty()
                    ? problem
                    : problem + ": " + nearest_of(extra.substr(0, extra.find('=')), known)};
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

/// The arguments of every command. Only those of the one that was named are filled in.
struct AllArguments {
    std::string model;
    RunArguments run;
    SweepOptions sweep;
    DoctorArguments doctor;
    PlaytestArguments playtest;
    ServeArguments serve;
    BackupArguments backup;
    ConsoleArguments console;
    ArchiveArguments archive;
    WhyArguments why;
    ExploreArguments explore;
};

void add_commands(const Adder& app, AllArguments& all) {
    const auto of_model = [&](const char* name, const char* help, std::string& model) {
        const Adder add = app.subcommand(name, help);
        add.required("MODEL", "", model, "The model: a name, or a .lua file");
        return add;
    };
    app.subcommand("models", "List the models, or describe one")
        .command.add_option("MODEL", all.model, "The model to describe")
        ->type_name("");
    add_run_options(of_model("run", "Run a model", all.run.model), all.run);
    add_sweep_options(of_model("sweep", "Run a grid or a design, times seeds", all.model),
                      all.sweep);
    add_doctor_options(
        of_model("doctor", "Show a model's order, and what is amiss in it", all.model), all.doctor);
    add_playtest_options(of_model("playtest", "Check a game by playing it at random", all.model),
                         all.playtest);
    add_serve_options(app.subcommand("serve", "Serve matches over HTTP and WebSocket"), all.serve);
    add_backup_commands(app, all.backup);
    add_console_options(app.subcommand("console", "Talk to a run that is --live"), all.console);
    add_archive_commands(app, all.archive);
    add_why_options(app.subcommand("why", "List the writes that made a value what it is"), all.why);
    add_explore_options(app.subcommand("explore", "Explore a replay, or run a model, in a browser"),
                        all.explore);
}

int run_subcommand(const std::string& name, const AllArguments& all, const ModelFinder& models,
                   const Ranks& ranks, const Console& console) {
    const std::map<std::string, std::function<int()>> commands{
        {"models",
         [&] {
             return all.model.empty() ? list_models(models, console)
                                      : describe_model(models.find(all.model), console);
         }},
        {"run",
         [&] {
             return run_model(models.find(all.run.model, all.run.options.resume), all.run, console);
         }},
        {"sweep", [&] { return sweep_model(models, all.model, all.sweep, ranks, console); }},
        {"doctor", [&] { return examine_model(models.find(all.model), all.doctor, console); }},
        {"playtest", [&] { return playtest_model(models.find(all.model), all.playtest, console); }},
#ifdef TAKT_WITH_SERVER
        {"serve", [&] { return serve_models(models, all.serve, console); }},
        {"backup", [&] { return back_up_server(all.backup, console); }},
        {"migrate", [&] { return migrate_server(all.backup, console); }},
        {"restore", [&] { return restore_server(all.backup, console); }},
        {"explore", [&] { return explore(models, all.explore, console); }},
#endif
        {"why", [&] { return explain_value(models, all.why, console); }},
        {"console", [&] { return run_console(all.console, console); }},
        {"verify", [&] { return verify_replays(models, all.archive, ranks, console); }},
        {"diff", [&] { return diff_files(models, all.archive, console); }},
        {"inspect", [&] { return inspect_file(models, all.archive, console); }},
        {"report", [&] { return report_files(models, all.archive, console); }}};
    if (!commands.contains(name)) {
        throw Error{"this program was built without the server"};
    }
    return commands.at(name)();
}

/// Runs a command on one rank. Only the leader gets to print and to fail.
int lead_or_follow(const Ranks& ranks, const Console& console,
                   const std::function<int(const Console&)>& command) {
    std::ostream nowhere{nullptr};
    try {
        const int status = command(ranks.leads() ? console : Console{nowhere, nowhere});
        return ranks.leads() ? status : 0;
    } catch (const Error&) {  // Every rank has it, or has been retired.
        if (ranks.leads()) {
            throw;
        }
        return 0;
    } catch (const std::exception& error) {
        if (ranks.size() != 1) {
            console.err << "takt: " << error.what() << std::endl;
            ranks.abort(1);
        }
        throw;
    }
}

int dispatch(const std::string& program, std::span<const std::string> words,
             const ModelFinder& models, const Console& console) {
    CLI::App app{"Runs deterministic simulations.", program};
    app.allow_extras()->require_subcommand(0, 1)->set_version_flag("--version",
                                                                   "takt " TAKT_VERSION);
    app.get_formatter()->column_width(34);
    std::vector<std::function<void()>> conversions;
    AllArguments all;
    add_commands({app, conversions}, all);
    if (!parse(app, words, console)) {
        return 0;
    }
    if (app.get_subcommands().empty()) {
        console.err << app.help();
        return bad_usage;
    }
    // With --shard, each process of a job has its own share and its own file.
    const CLI::App& command = *app.get_subcommands().front();
    const std::string& name = command.get_name();
    const bool is_shared = name == "verify" || (name == "sweep" && command.count("--shard") == 0);
    const Ranks ranks = is_shared ? Ranks::join() : Ranks{};
    return lead_or_follow(ranks, console, [&](const Console& own) {
        ranks.agree([&] {
            for (const auto& convert : conversions) {
                convert();
            }
            return "";
        });
        return run_subcommand(name, all, models, ranks, own);
    });
}

int run_on(const std::vector<std::string>& arguments, const ModelFinder& models,
           const Console& console) {
    const std::string program =
        arguments.empty() ? "takt" : platform::path_of(arguments[0]).filename().string();
    try {
        const int status = dispatch(
            program, std::span{arguments}.subspan(arguments.empty() ? 0 : 1), models, console);
        if (!console.out.flush()) {
            throw Error{"cannot write to standard output"};
        }
        return status;
    } catch (const Error& error) {
        console.err << program << ": " << valid_utf8(error.what()) << '\n';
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
    platform::prepare_command();
    return run_on(
        platform::command_arguments(argc, argv), ModelFinder{{models, libraries}},
        {std::cout, std::cerr, platform::is_terminal(platform::StandardStream::error), true});
}

int run_command_line(const std::vector<std::string>& arguments, const std::vector<Model>& models,
                     std::ostream& out, std::ostream& err, const std::vector<Library>& libraries) {
    return run_on(arguments, ModelFinder{{models, libraries}}, {out, err});
}

}  // namespace takt
