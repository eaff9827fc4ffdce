#pragma once

#include <sys/types.h>

#include <string>

namespace bench {

/// One of the models of mesa_models.py, in a Python process of its own. TAKT_MESA_PYTHON in the
/// environment names an interpreter that has Mesa.
class Mesa {
public:
    Mesa(const std::string& model, std::size_t agents);
    Mesa(const Mesa&) = delete;
    Mesa& operator=(const Mesa&) = delete;
    ~Mesa();

    /// Sends a command, and waits for its answer.
    [[nodiscard]] double ask(const char* command) const;
    void tell(const char* command) const { static_cast<void>(ask(command)); }

private:
    pid_t process_ = 0;
    int socket_ = -1;
};

}  // namespace bench
