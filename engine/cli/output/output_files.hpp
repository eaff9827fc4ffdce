#pragma once

#include "cli/descriptor.hpp"

#include <filesystem>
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

    /// Refuses from now on to write to this file.
    void protect(const std::string& path, const std::string& option);

    /// Throws `Error` at once if the file cannot be written. "-" is standard output. The stream
    /// throws if the disk fills up.
    std::ostream& open(const std::string& path, const std::string& option);

    /// Writes each file in full beside its place, and only then renames them all into place.
    void commit();

private:
    class File;

    std::vector<std::pair<std::filesystem::path, std::string>> claimed_;
    std::vector<std::unique_ptr<File>> files_;
};

}  // namespace takt::detail
