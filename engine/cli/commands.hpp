#pragma once

// The subcommands. Each throws `Error` for bad usage or input, and else gives its exit status.

#include <takt/model.hpp>

#include <iosfwd>
#include <optional>

namespace takt::detail {

/// Where a command writes.
struct Console {
    std::ostream& out;
    std::ostream& err;
    bool err_is_terminal = false;
};

/// The arguments of `run`, as typed.
struct RunArguments {
    std::optional<std::string> ticks;
    std::string seed = "0";
    std::string threads = "0";
    std::vector<std::string> settings;
    bool json = false;
    std::optional<std::string> inputs;
    std::vector<std::string> mappings;
    std::optional<std::string> batch_by;
    std::optional<std::string> decimal_mark;
    std::optional<std::string> receipts;
    std::optional<std::string> metrics;
    std::optional<std::string> dump;
    std::optional<std::string> trace;
    std::optional<std::string> save;
    std::optional<std::string> resume;
    std::optional<std::string> record;
    std::optional<std::string> record_detail;
    bool check_determinism = false;
};

/// The arguments of `verify`, `diff` and `inspect`.
struct ArchiveArguments {
    std::vector<std::string> files;
    std::string threads = "0";
    std::optional<std::string> tick;
    bool json = false;
};

struct DoctorArguments {
    bool strict = false;
    bool json = false;
    bool dot = false;
};

/// How many ticks a run takes when it has neither `--ticks` nor `--inputs`.
inline constexpr std::uint64_t default_ticks = 100;

inline constexpr std::uint64_t max_threads = 4096;

/// Throws `Error` if there is none of that name.
const Model& find_model(const std::vector<Model>& models, const std::string& name);

int verify_replays(const std::vector<Model>& models, const ArchiveArguments& arguments,
                   const Console& console);
int diff_files(const std::vector<Model>& models, const ArchiveArguments& arguments,
               const Console& console);
int inspect_file(const std::vector<Model>& models, const ArchiveArguments& arguments,
                 const Console& console);
int list_models(const std::vector<Model>& models, const Console& console);
int describe_model(const Model& model, const Console& console);
int examine_model(const Model& model, const DoctorArguments& arguments, const Console& console);
int run_model(const Model& model, const RunArguments& arguments, const Console& console);

}  // namespace takt::detail
