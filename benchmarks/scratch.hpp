#pragma once

#include <unistd.h>

#include <filesystem>
#include <string>

namespace bench {

/// A file that is deleted with this.
struct Scratch {
    explicit Scratch(const std::string& ending = {}) {
        static int count = 0;
        path =
            std::filesystem::temp_directory_path() /
            ("takt-bench-" + std::to_string(::getpid()) + '-' + std::to_string(++count) + ending);
    }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() { std::filesystem::remove(path); }

    std::string path;
};

}  // namespace bench
