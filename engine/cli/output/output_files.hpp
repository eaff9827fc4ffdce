#pragma once

#include "files/descriptor.hpp"
#include "files/temporary_name.hpp"

#include <filesystem>
#include <functional>
#include <memory>
#include <ostream>
#include <vector>

namespace takt::detail {

/// The files that one command writes. Nothing reaches any of them until `commit`, so a run that
/// fails or is killed leaves them all as they were.
class OutputFiles {
public:
    OutputFiles();
    OutputFiles(const OutputFiles&) = delete;
    OutputFiles& operator=(const OutputFiles&) = delete;
    ~OutputFiles();

    /// Refuses from now on to write to this file. Call it before anything is opened.
    void protect_input(const std::string& path, const std::string& option);

    /// The same for a file that something else writes. Throws `Error` if it has another use.
    void protect(const std::string& path, const std::string& option);

    /// Throws `Error` at once if the file cannot be written. "-" is standard output. The stream
    /// throws if the disk fills up.
    std::ostream& open(const std::string& path, const std::string& option);

    /// Refuses a standard stream, for what would be spoilt by text around it.
    static void require_file(const std::string& path, const std::string& option);

    /// Calls `start`, which opens a file that is written as the run goes, so that a crash leaves
    /// its beginning. Any old one is moved aside. It is put back unless the new one is kept.
    void record_to(const std::string& path, const std::string& option,
                   const std::function<void()>& start);

    /// Keeps what has been recorded, though nothing else may be committed.
    void keep_recording();

    /// Writes each file in full beside its place, and only then renames them all into place.
    void commit();

private:
    class File;

    std::vector<std::pair<std::filesystem::path, std::string>> claimed_;
    std::vector<std::unique_ptr<File>> files_;

    std::filesystem::path recording_;         ///< Empty if there is none to take back.
    std::optional<TemporaryName> set_aside_;  ///< The file that it has replaced.
};

}  // namespace takt::detail
