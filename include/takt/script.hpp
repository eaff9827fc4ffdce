#pragma once

// Models written in Lua. Link `takt::script`.

#include <takt/library.hpp>
#include <takt/model.hpp>

namespace takt {

/// What a script can build on.
struct ScriptHost {
    std::vector<Model> models{};       ///< For `takt.extend`.
    std::vector<Library> libraries{};  ///< For `takt.use`.
};

/// Runs a Lua file, and gives the model that it declares. Throws `Error` with the file and line of
/// a mistake. The model's saves and replays hold the text of every file that it has read.
///
///     const takt::Model model = takt::load_script("town.lua");
///     takt::Simulation sim = model.start({.seed = 7});
Model load_script(const std::string& path, const ScriptHost& host = {});

/// The same from text. The first file is run, and may require the others.
Model load_script(std::vector<ScriptFile> files, const ScriptHost& host = {});

/// The model that made a save or a replay, from the scripts that it holds. Throws `Error` if it has
/// none.
Model load_script(const Archive& archive, const ScriptHost& host = {});

/// A model in C++ whose simulations can reload scripts on top of its rules, and read files that
/// hold such reloads.
///
///     takt::Simulation sim = takt::with_scripts(town()).start();
///     sim.reload_file("tax.lua");
Model with_scripts(const Model& model, const ScriptHost& host = {});

}  // namespace takt
