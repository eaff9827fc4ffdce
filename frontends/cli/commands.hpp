#pragma once

// The subcommands. Each throws `Error` for bad usage or input, and else gives its exit status.

#include "cli/model_finder.hpp"

#include <takt/comparison.hpp>
#include <takt/experiment.hpp>
#include <takt/playback.hpp>
#include <takt/playtest.hpp>
#include <takt/server.hpp>

#include <iosfwd>
#include <optional>

namespace takt::frontend {

/// Where a command writes.
struct Console {
    std::ostream& out;
    std::ostream& err;
    bool err_is_terminal = false;
    bool is_from_main = false;  ///< The process is likely to end with the command.
};

struct RunArguments {
    std::string model;
    RunOptions options;
    bool has_every = false;
    bool json = false;
    bool watch = false;
    bool live = false;
    bool paused = false;
    std::optional<std::string> socket;
};

struct ConsoleArguments {
    std::optional<std::string> socket;
    bool json = false;
    std::vector<std::string> words;
};

/// The arguments of `verify`, `diff`, `inspect` and `report`.
struct ArchiveArguments {
    std::vector<std::string> files;

    std::optional<std::uint64_t> tick;
    std::string page;
    std::optional<std::string> model;
    std::vector<Setting> settings;

    JudgeOptions judging;
    bool json = false;
};

struct WhyArguments {
    std::string replay;
    std::string row;  ///< If there is no `path`, this is the path of a resource.
    std::optional<std::string> path;
    WhyOptions options;
    bool json = false;
};

struct ExploreArguments {
    std::vector<std::string> subjects;  ///< One or two replays, or a model.
    std::vector<Setting> settings;
    std::optional<std::uint64_t> seed;
    std::optional<std::uint16_t> port;
    unsigned threads = 0;
};

struct ServeArguments {
    std::vector<std::string> models;
    ServerOptions options;
    std::optional<std::string> admin_token_file;
    std::optional<std::string> jwt_key_file;
    LoginOptions login;
    bool watch = false;
};

/// The arguments of `backup`, `restore` and `migrate`.
struct BackupArguments {
    std::string file;
    std::string data = ServerOptions{}.data;
    std::string database;
};

struct PlaytestArguments {
    PlaytestOptions options;
    std::vector<Setting> settings;
};

struct DoctorArguments {
    bool strict = false;
    bool json = false;
    bool dot = false;
};

inline constexpr const char* default_socket = "takt.sock";

int report_files(const ModelFinder& models, const ArchiveArguments& arguments,
                 const Console& console);
int verify_replays(const ModelFinder& models, const ArchiveArguments& arguments, const Ranks& ranks,
                   const Console& console);
int diff_files(const ModelFinder& models, const ArchiveArguments& arguments,
               const Console& console);
int inspect_file(const ModelFinder& models, const ArchiveArguments& arguments,
                 const Console& console);
int explain_value(const ModelFinder& models, const WhyArguments& arguments, const Console& console);
int explore(const ModelFinder& models, const ExploreArguments& arguments, const Console& console);
int list_models(const ModelFinder& models, const Console& console);
int describe_model(const Model& model, const Console& console);
int examine_model(const Model& model, const DoctorArguments& arguments, const Console& console);
int sweep_model(const ModelFinder& models, const std::string& name, SweepOptions options,
                const Ranks& ranks, const Console& console);
int playtest_model(const Model& model, const PlaytestArguments& arguments, const Console& console);
int serve_models(const ModelFinder& finder, const ServeArguments& arguments,
                 const Console& console);
int back_up_server(const BackupArguments& arguments, const Console& console);
int restore_server(const BackupArguments& arguments, const Console& console);
int migrate_server(const BackupArguments& arguments, const Console& console);
int run_console(const ConsoleArguments& arguments, const Console& console);
int run_model(const Model& model, const RunArguments& arguments, const Console& console);

/// A logger that writes to the console's `err`.
std::shared_ptr<spdlog::logger> logger_for(const Console& console);

}  // namespace takt::frontend
