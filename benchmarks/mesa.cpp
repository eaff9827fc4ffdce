#include "mesa.hpp"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <stdexcept>

namespace bench {

Mesa::Mesa(const std::string& model, std::size_t agents) {
    const char* python = std::getenv("TAKT_MESA_PYTHON");
    std::array<std::string, 4> words{python == nullptr ? "python3" : python, TAKT_MESA_MODELS,
                                     model, std::to_string(agents)};
    const std::array<char*, 5> arguments{words[0].data(), words[1].data(), words[2].data(),
                                         words[3].data(), nullptr};
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        throw std::runtime_error{"cannot make a socket for Mesa"};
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

Mesa::~Mesa() {
    ::close(socket_);
    ::waitpid(process_, nullptr, 0);
}

double Mesa::ask(const char* command) const {
    const std::string line = command + std::string{"\n"};
    ::send(socket_, line.data(), line.size(), MSG_NOSIGNAL);
    std::string answer;
    for (char letter = 0; letter != '\n'; answer += letter) {
        if (::read(socket_, &letter, 1) != 1) {
            throw std::runtime_error{"Mesa did not answer: set TAKT_MESA_PYTHON"};
        }
    }
    return std::stod(answer);
}

}  // namespace bench
