#pragma once

#include "files/descriptor.hpp"
#include "files/temporary_name.hpp"

#include <filesystem>

namespace takt::detail {

/// Where a path leads, so that a symbolic link stays one, even if nothing is there yet.
std::filesystem::path resolved(const std::string& path);

/// A new file beside an old one, which takes its place whole or not at all.
class Replacement {
public:
    /// Throws `Error` if what is at `path` is no ordinary file that may be written.
    explicit Replacement(const std::string& path);
    Replacement(const Replacement&) = delete;
    Replacement& operator=(const Replacement&) = delete;
    ~Replacement() = default;

    [[nodiscard]] const Descriptor& file() const { return file_; }

    /// Where the new file is until it is put in place, for a library that opens files by name.
    [[nodiscard]] const std::string& path() const { return temporary_.path(); }

    /// Call `file().finish()` first, or a power cut could leave an empty file in place. Gives the
    /// file, still open.
    Descriptor put_in_place();

private:
    std::filesystem::path target_;
    TemporaryName temporary_;
    Descriptor file_;
};

}  // namespace takt::detail
