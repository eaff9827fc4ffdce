#pragma once

#include <takt/library.hpp>
#include <takt/model.hpp>
#include <takt/takt.hpp>

#include <iosfwd>

namespace takt {

/// Runs the `takt` command line over your own models, and gives the exit status: 0 for success, 1
/// if a rule failed, 2 for bad usage or input. Link `takt::cli`. A model in Lua can extend
/// any of `models`, and use any of `libraries`.
///
///     int main(int argc, char** argv) { return takt::run_command_line(argc, argv, {town()}); }
int run_command_line(int argc, const char* const* argv, const std::vector<Model>& models,
                     const std::vector<Library>& libraries = {});

/// The same with results going to `out` and messages to `err`. `arguments` starts with the
/// program's name. No progress bar is drawn.
int run_command_line(const std::vector<std::string>& arguments, const std::vector<Model>& models,
                     std::ostream& out, std::ostream& err,
                     const std::vector<Library>& libraries = {});

}  // namespace takt
