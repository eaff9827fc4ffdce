#pragma once

#include <takt/scripting.hpp>

#include <chrono>
#include <filesystem>
#include <optional>

namespace takt::frontend {

/// Notices when a script's files have been saved. It reads them by their paths ten times a second,
/// so it does not matter how an editor writes them, and waits until they have stopped changing.
class FileWatch {
public:
    FileWatch(const std::string& script, const ScriptSources& sources);

    /// The reload that is due, if one is. `sources` are those in force.
    [[nodiscard]] std::optional<ReloadRequest> poll(const ScriptSources& sources);

    /// After a refusal it watches every script in the folder, since any may be what was missing.
    void note_result(bool applied, const ScriptSources& sources);

private:
    using Reading = std::map<std::string, std::string>;

    [[nodiscard]] Reading read(const ScriptSources& sources) const;

    std::string script_;
    std::filesystem::path folder_;
    bool refused_ = false;
    Reading tried_;
    Reading last_;
    int steady_readings_ = 0;
    std::chrono::steady_clock::time_point due_;
};

}  // namespace takt::frontend
