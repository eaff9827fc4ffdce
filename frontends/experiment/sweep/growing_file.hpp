#pragma once

#include <takt/platform.hpp>

#include <functional>

namespace takt::frontend {

/// A locked file that a sweep appends to as its runs finish, and rewrites in order.
class GrowingFile {
public:
    /// Throws `Error`, with nothing changed, if another process is writing the file.
    explicit GrowingFile(std::string path);

    [[nodiscard]] const platform::File& file() const { return file_; }

    /// Copies the file to the first free name of PATH.1, PATH.2 and so on. Returns a warning.
    [[nodiscard]] std::string copy_aside() const;

    /// Replaces the file, whole or not at all, with `header` and the text of each run.
    void rewrite(std::string header, std::uint64_t runs,
                 const std::function<std::string(std::uint64_t run)>& text_of);

private:
    std::string path_;
    platform::File file_;
};

}  // namespace takt::frontend
