#pragma once

#include <takt/library.hpp>
#include <takt/model.hpp>
#include <takt/takt.hpp>

#include <iosfwd>

namespace takt {

/// Runs the `takt` command line on your own models. Returns the exit status: 0 for success, 1 if a
/// rule failed, 2 for bad usage or input. Link `takt::cli`. A Lua model can extend any of `models`,
/// and use any of `libraries`.
///
///     int main(int argc, char** argv) { return takt::run_command_line(argc, argv, {town()}); }
int run_command_line(int argc, const char* const* argv, const std::vector<Model>& models,
                     const std::vector<Library>& libraries = {});

/// This overload writes results to `out` and messages to `err`, and draws no progress bar.
/// `arguments` starts with the program's name.
int run_command_line(const std::vector<std::string>& arguments, const std::vector<Model>& models,
                     std::ostream& out, std::ostream& err,
                     const std::vector<Library>& libraries = {});

}  // namespace takt
