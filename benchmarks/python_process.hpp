#pragma once

#include "workload.hpp"

#include <sys/types.h>

#include <cmath>

namespace bench {

/// A model in a Python process of its own, which answers the commands of commands.py.
class PythonProcess {
public:
    struct Script {
        const char* file;
        const char* python_variable;  ///< Names the interpreter, in the environment.
    };

    PythonProcess(const Script& script, const std::string& model, std::size_t size);
    PythonProcess(const PythonProcess&) = delete;
    PythonProcess& operator=(const PythonProcess&) = delete;
    ~PythonProcess();

    /// Sends a command, and waits for its answer.
    [[nodiscard]] double ask(const char* command) const;
    void tell(const char* command) const { static_cast<void>(ask(command)); }

private:
    Script script_;
    pid_t process_ = 0;
    int socket_ = -1;
};

inline constexpr PythonProcess::Script mesa_models{"mesa_models.py", "TAKT_MESA_PYTHON"};
inline constexpr PythonProcess::Script takt_models{"python_models.py", "TAKT_PYTHON"};

/// Its checksum is the model's statistic, rounded, as each library draws differently.
class PythonContender final : public Contender {
public:
    PythonContender(const PythonProcess::Script& script, const std::string& model, std::size_t size)
        : process_{script, model, size} {}

    void step() override { process_.tell("step"); }

    [[nodiscard]] std::uint64_t checksum() const override {
        return static_cast<std::uint64_t>(std::llround(process_.ask("measure")));
    }

private:
    PythonProcess process_;
};

}  // namespace bench
