#pragma once

// Models written in Lua. Link `takt::script`.

#include <takt/library.hpp>
#include <takt/model.hpp>

namespace takt {

/// The C++ models and libraries that a script can use.
struct ScriptHost {
    std::vector<Model> models{};       ///< For `takt.extend`.
    std::vector<Library> libraries{};  ///< For `takt.use`.
};

/// Runs a Lua file, and returns the model that it declares. Throws `Error` with the file and line
/// of any mistake. The model's saves and replays hold the text of every file that the script read.
///
///     const takt::Model model = takt::load_script("town.lua");
///     takt::Simulation sim = model.start({.seed = 7});
Model load_script(const std::string& path, const ScriptHost& host = {});

/// Loads a model from files in memory. The first file is run, and may require the others.
Model load_script(std::vector<ScriptFile> files, const ScriptHost& host = {});

/// Rebuilds the model that wrote a save or a replay, from the scripts in the archive. Throws
/// `Error` if the archive holds no scripts.
Model load_script(const Archive& archive, const ScriptHost& host = {});

/// Returns a copy of a C++ model whose simulations can reload scripts on top of its rules, and can
/// read saves and replays that hold such reloads.
///
///     takt::Simulation sim = takt::with_scripts(town()).start();
///     sim.reload_file("tax.lua");
Model with_scripts(const Model& model, const ScriptHost& host = {});

}  // namespace takt
