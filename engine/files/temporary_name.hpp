#pragma once

#include <atomic>
#include <string>

namespace takt::detail {

/// A fresh path in a folder. What is there is removed with this, or by `remove_temporary_files`.
class TemporaryName {
public:
    explicit TemporaryName(const std::string& folder);
    TemporaryName(const TemporaryName&) = delete;
    TemporaryName& operator=(const TemporaryName&) = delete;
    ~TemporaryName();

    [[nodiscard]] const std::string& path() const { return path_; }

private:
    std::string path_;
    std::atomic<const char*>* listed_ = nullptr;
};

/// For a signal handler that is about to end the process.
void remove_temporary_files() noexcept;

}  // namespace takt::detail
