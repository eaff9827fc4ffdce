#include "platform/child_process.hpp"

#include <takt/error.hpp>

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <fstream>
#include <mutex>
#include <system_error>

namespace takt::platform {
namespace {

using Timer = std::chrono::steady_clock;

// The child's last byte says how it ended. Its exit status would not reach a host that has SIGCHLD
// ignored, or that reaps its children itself.
constexpr char finished_mark = 'f';
constexpr char out_of_memory_mark = 'm';

int pipe_to_parent = -1;

[[noreturn]] void send_and_exit(std::string_view bytes, char mark) {
    for (ssize_t sent = 0; !bytes.empty(); bytes.remove_prefix(static_cast<std::size_t>(sent))) {
        if (sent = ::write(pipe_to_parent, bytes.data(), bytes.size()); sent < 0) {
            ::_exit(1);
        }
    }
    ::_exit(::write(pipe_to_parent, &mark, 1) == 1 ? 0 : 1);
}

[[noreturn]] void exit_out_of_memory() {
    send_and_exit({}, out_of_memory_mark);
}

/// Returns the process's current usage of the memory that RLIMIT_DATA limits.
std::uint64_t data_bytes() {
    std::ifstream status{"/proc/self/status"};
    std::uint64_t kibibytes = 0;
    for (std::string word; status >> word && word != "VmData:";) {
    }
    status >> kibibytes;
    return kibibytes << 10U;
}

[[noreturn]] void be_child(const std::function<std::string()>& work,
                           std::uint64_t memory) noexcept {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (rlimit limit{}; memory != 0 && ::getrlimit(RLIMIT_DATA, &limit) == 0) {
        limit.rlim_cur = std::min<rlim_t>(limit.rlim_cur, data_bytes() + memory);
        ::setrlimit(RLIMIT_DATA, &limit);
    }
    std::set_new_handler(exit_out_of_memory);
    try {
        send_and_exit(work(), finished_mark);
    } catch (const std::bad_alloc&) {
        exit_out_of_memory();
    }
}

/// Reads until the pipe is closed. Returns false if the time runs out first.
bool read_until(int pipe, std::chrono::nanoseconds time, std::string& bytes) {
    const Timer::time_point start = Timer::now();
    for (std::array<char, 4096> buffer{};;) {
        const auto left =
            std::chrono::ceil<std::chrono::milliseconds>(time - (Timer::now() - start));
        if (time.count() != 0 && left.count() <= 0) {
            return false;
        }
        pollfd waiting{pipe, POLLIN, 0};
        const int wait = time.count() == 0
                             ? -1
                             : static_cast<int>(std::min<std::int64_t>(left.count(), INT32_MAX));
        if (::poll(&waiting, 1, wait) == 1) {
            const ssize_t count = ::read(pipe, buffer.data(), buffer.size());
            if (count <= 0) {
                return true;
            }
            bytes.append(buffer.data(), static_cast<std::size_t>(count));
        }
    }
}

}  // namespace

ChildResult run_in_child(const std::function<std::string()>& work, std::chrono::nanoseconds time,
                         std::uint64_t memory) {
    // The lock stops another thread's child from inheriting the write end of this pipe.
    static std::mutex forking;
    std::unique_lock lock{forking};
    std::array<int, 2> ends{-1, -1};
    const pid_t child = ::pipe2(ends.data(), O_CLOEXEC) == 0 ? ::fork() : -1;
    if (child == 0) {
        pipe_to_parent = ends[1];
        be_child(work, memory);
    }
    const int error = errno;
    ::close(ends[1]);
    lock.unlock();
    std::string bytes;
    const bool is_in_time = child > 0 && read_until(ends[0], time, bytes);
    ::close(ends[0]);
    if (child < 0) {
        throw Error{"cannot start a process: " + std::generic_category().message(error)};
    }
    if (!is_in_time) {
        ::kill(child, SIGKILL);
    }
    while (::waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
    }
    using End = ChildResult::End;
    if (is_in_time && bytes.ends_with(finished_mark)) {
        bytes.pop_back();
        return {End::finished, std::move(bytes)};
    }
    return {!is_in_time                           ? End::out_of_time
            : bytes.ends_with(out_of_memory_mark) ? End::out_of_memory
                                                  : End::crashed};
}

}  // namespace takt::platform
