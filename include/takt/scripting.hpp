#pragma once

// What a scripting front end provides to the engine, so that saves hold the scripts and simulations
// can reload them. `takt::script` is the front end for Lua.

#include <takt/value.hpp>

#include <functional>
#include <map>

namespace takt {

class Model;
class Schedule;

/// One script file of a model. `name` is the file's path within the model's folder.
struct ScriptFile {
    std::string name;
    std::string text;

    friend bool operator==(const ScriptFile&, const ScriptFile&) = default;
};

/// The scripts that a schedule was built from, and the rule order that reloads have produced.
/// Together with the program's C++ models, this is enough to rebuild the schedule.
struct ScriptSources {
    /// A file that is run directly, not through `require`. If two roots define the same name, the
    /// one from the later reload wins.
    struct Root {
        std::string name;
        std::uint64_t reload = 0;

        friend bool operator==(const Root&, const Root&) = default;
    };

    std::vector<ScriptFile> files{};
    std::vector<Root> roots{};  ///< In the order in which they are run.
    /// If true, the first root declares the model. If false, all roots extend a C++ model.
    bool has_main = false;

    std::uint64_t reloads = 0;
    bool keeps_parameters = false;  ///< The last reload applied no new default to any parameter.
    /// Rules are registered in the order of these ids. Unlisted rules follow, from `next_id` on.
    std::map<std::string, std::uint64_t, std::less<>> ids{};
    std::uint64_t next_id = 0;

    /// Returns the sources of a model that was never reloaded. The first file is the only root.
    static ScriptSources of_model(std::vector<ScriptFile> files) {
        ScriptSources sources{std::move(files)};
        if (!sources.files.empty()) {
            sources.roots.push_back({sources.files.front().name});
            sources.has_main = true;
        }
        return sources;
    }

    friend bool operator==(const ScriptSources&, const ScriptSources&) = default;
};

/// How a schedule was made from scripts. A front end sets it with `Schedule::set_scripting`.
struct Scripting {
    ScriptSources sources{};

    /// Rebuilds the model, keeping the types that are unchanged. If `folder` is not empty, a file
    /// that a root requires is looked for first in `folder`, and then in the sources.
    std::function<Model(const ScriptSources&, const std::string& folder)> compile{};

    /// The initial value of each resource, used when a reload adds the resource's type.
    std::vector<Value> resources{};
};

/// A change of rules: a script or, if `define` is set, definitions in C++.
///
///     sim.reload_now(takt::ReloadRequest::of_file("tax.lua"));
struct ReloadRequest {
    ScriptFile file{};
    std::string path{};                 ///< The path that `file` was read from, if any.
    std::vector<ScriptFile> modules{};  ///< Files that the script may require.
    std::function<void(Schedule&)> define{};
    bool keeps_parameters = false;  ///< A parameter keeps its value even if its default changes.

    /// Reads a script now, to be reloaded later. Throws `Error` if the file cannot be read.
    static ReloadRequest of_file(const std::string& path);
};

}  // namespace takt
