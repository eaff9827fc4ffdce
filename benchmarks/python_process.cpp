#include "python_process.hpp"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <stdexcept>

namespace bench {

PythonProcess::PythonProcess(const Script& script, const std::string& model, std::size_t size)
    : script_{script} {
    const char* python = std::getenv(script.python_variable);
    std::array<std::string, 5> words{python == nullptr ? "python3" : python, "-B",
                                     TAKT_BENCHMARKS "/" + std::string{script.file}, model,
                                     std::to_string(size)};
    const std::array<char*, 6> arguments{words[0].data(), words[1].data(), words[2].data(),
                                         words[3].data(), words[4].data(), nullptr};
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        throw std::runtime_error{"cannot make a socket for Python"};
    }
    socket_ = ends[0];
    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    ::posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    const int error =
        ::posix_spawnp(&process_, arguments[0], &actions, nullptr, arguments.data(), environ);
    ::posix_spawn_file_actions_destroy(&actions);
    ::close(ends[1]);
    if (error != 0) {
        throw std::runtime_error{"cannot start " + words[0]};
    }
}

PythonProcess::~PythonProcess() {
    ::close(socket_);
    ::waitpid(process_, nullptr, 0);
}

double PythonProcess::ask(const char* command) const {
    const std::string line = command + std::string{"\n"};
    ::send(socket_, line.data(), line.size(), MSG_NOSIGNAL);
    std::string answer;
    for (char letter = 0; letter != '\n'; answer += letter) {
        if (::read(socket_, &letter, 1) != 1) {
            throw std::runtime_error{script_.file + std::string{" did not answer: set "} +
                                     script_.python_variable};
        }
    }
    return std::stod(answer);
}

}  // namespace bench
