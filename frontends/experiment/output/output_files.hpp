#pragma once

#include <takt/platform.hpp>

#include <filesystem>
#include <functional>
#include <memory>
#include <ostream>
#include <vector>

namespace takt::frontend {

/// The files that one command writes. None is changed until `commit`, so a run that fails or is
/// killed leaves them all as they were.
class OutputFiles {
public:
    OutputFiles();
    OutputFiles(const OutputFiles&) = delete;
    OutputFiles& operator=(const OutputFiles&) = delete;
    ~OutputFiles();

    /// Forbids opening this input file as an output. Call it before anything is opened.
    void protect_input(const std::string& path, const std::string& option);

    /// Reserves an output file that other code writes. Throws `Error` if it is already claimed.
    void protect(const std::string& path, const std::string& option);

    /// Throws `Error` at once if the file cannot be written. "-" is standard output. The stream
    /// throws if the disk fills up.
    std::ostream& open(const std::string& path, const std::string& option);

    /// Throws `Error` if `path` is empty or standard output, where other text would corrupt it.
    static void require_file(const std::string& path, const std::string& option);

    /// Calls `start`, which opens a file that is written during the run, so that a crash leaves a
    /// partial recording. Any old file is moved aside, and restored unless the new one is kept.
    void record_to(const std::string& path, const std::string& option,
                   const std::function<void()>& start);

    /// Keeps the recording even if `commit` is never called.
    void keep_recording();

    /// Writes each file in full beside its destination, and only then renames them all into place.
    void commit();

private:
    class File;

    std::vector<std::pair<std::filesystem::path, std::string>> claimed_;
    std::vector<std::unique_ptr<File>> files_;

    std::filesystem::path recording_;                   ///< Empty if there is none to roll back.
    std::optional<platform::TemporaryPath> set_aside_;  ///< The file that the recording replaced.
};

}  // namespace takt::frontend
