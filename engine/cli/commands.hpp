#pragma once

// The subcommands. Each throws `Error` for bad usage or input, and else gives its exit status.

#include "cli/model_shelf.hpp"

#include <iosfwd>
#include <optional>

namespace takt::detail {

/// Where a command writes.
struct Console {
    std::ostream& out;
    std::ostream& err;
    bool err_is_terminal = false;
    bool is_from_main = false;  ///< The process is likely to end with the command.
};

/// The arguments of `run`, as typed.
struct RunArguments {
    std::string model;
    std::optional<std::string> ticks;
    std::optional<std::string> seed;
    std::string threads = "0";
    std::vector<std::string> settings;
    std::vector<std::string> populations;
    std::vector<std::string> shocks;
    bool json = false;
    std::optional<std::string> inputs;
    std::vector<std::string> mappings;
    std::optional<std::string> batch_by;
    std::optional<std::string> bad_rows;
    std::optional<std::string> decimal_mark;
    std::optional<std::string> receipts;
    std::optional<std::string> rejections;
    std::vector<std::string> events;
    std::optional<std::string> metrics;
    std::vector<std::string> panels;
    std::optional<std::string> every;
    std::optional<std::string> dump;
    std::optional<std::string> trace;
    std::optional<std::string> save;
    std::optional<std::string> resume;
    std::optional<std::string> record;
    std::optional<std::string> record_detail;
    bool check_determinism = false;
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

struct SweepArguments {
    std::vector<std::string> variations;
    std::vector<std::string> settings;
    std::string seeds;
    std::optional<std::string> ticks;
    std::string out;
    std::string threads = "0";
    std::optional<std::string> shard;
    std::optional<std::string> from;
};

/// The arguments of `verify`, `diff`, `inspect` and `report`.
struct ArchiveArguments {
    std::vector<std::string> files;
    std::string threads = "0";
    std::optional<std::string> tick;
    std::string page;
    std::optional<std::string> model;
    std::vector<std::string> settings;
    std::optional<std::string> seed;
    std::optional<std::string> max_ticks;
    std::optional<std::string> max_seconds;
    std::optional<std::string> max_memory;
    bool json = false;
};

struct ServeArguments {
    std::vector<std::string> models;
    std::optional<std::string> host;
    std::optional<std::string> port;
    std::optional<std::string> data;
    std::optional<std::string> admin_token_file;
    std::optional<std::string> max_connections;
    std::optional<std::string> rate;
    std::optional<std::string> create_rate;
    std::optional<std::string> send_queue;
    std::optional<std::string> idle;
    std::optional<std::string> max_match;
    bool watch = false;
};

/// The arguments of `backup` and `restore`.
struct BackupArguments {
    std::string file;
    std::optional<std::string> data;
};

struct PlaytestArguments {
    std::optional<std::string> matches;
    std::optional<std::string> seed;
    std::vector<std::string> settings;
};

struct DoctorArguments {
    bool strict = false;
    bool json = false;
    bool dot = false;
};

/// How many ticks a run takes when nothing else says when it ends.
inline constexpr std::uint64_t default_ticks = 100;

inline constexpr const char* default_socket = "takt.sock";

int write_report(const ModelShelf& models, const ArchiveArguments& arguments,
                 const Console& console);
int verify_replays(const ModelShelf& models, const ArchiveArguments& arguments,
                   const Console& console);
int diff_files(const ModelShelf& models, const ArchiveArguments& arguments, const Console& console);
int inspect_file(const ModelShelf& models, const ArchiveArguments& arguments,
                 const Console& console);
int list_models(const ModelShelf& models, const Console& console);
int describe_model(const Model& model, const Console& console);
int examine_model(const Model& model, const DoctorArguments& arguments, const Console& console);
int sweep_model(const Model& model, const SweepArguments& arguments, const Console& console);
int playtest_model(const Model& model, const PlaytestArguments& arguments, const Console& console);
int serve_models(const ModelShelf& shelf, const ServeArguments& arguments, const Console& console);
int back_up_matches(const BackupArguments& arguments, const Console& console);
int restore_matches(const BackupArguments& arguments, const Console& console);
int run_console(const ConsoleArguments& arguments, const Console& console);
int run_model(const Model& model, const RunArguments& arguments, const Console& console);

}  // namespace takt::detail
