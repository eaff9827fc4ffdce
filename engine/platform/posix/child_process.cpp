#include "platform/child_process.hpp"

#include <takt/error.hpp>

#include <fcntl.h>
#include <linux/futex.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <fstream>
#include <mutex>
#include <optional>
#include <system_error>

namespace takt::platform {
namespace {

using Timer = std::chrono::steady_clock;

// The child's last byte says how it ended. Its exit status would not reach a host that has SIGCHLD
// ignored, or that reaps its children itself.
constexpr char finished_mark = 'f';
constexpr char out_of_memory_mark = 'm';

constexpr std::chrono::nanoseconds between_checks = std::chrono::milliseconds{20};
constexpr int max_tries = 100;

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

/// Returns a number from the status file in a process's folder.
std::uint64_t status_of(const std::string& folder, std::string_view label) {
    std::ifstream status{folder + "/status"};
    std::uint64_t number = 0;
    for (std::string word; status >> word && word != label;) {
    }
    status >> number;
    return number;
}

[[noreturn]] void be_child(const std::function<std::string()>& work,
                           std::uint64_t memory) noexcept {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (rlimit limit{}; memory != 0 && ::getrlimit(RLIMIT_DATA, &limit) == 0) {
        const std::uint64_t used = status_of("/proc/self", "VmData:") << 10U;
        limit.rlim_cur = std::min<rlim_t>(limit.rlim_cur, used + memory);
        ::setrlimit(RLIMIT_DATA, &limit);
    }
    std::set_new_handler(exit_out_of_memory);
    try {
        send_and_exit(work(), finished_mark);
    } catch (const std::bad_alloc&) {
        exit_out_of_memory();
    }
}

/// A lock that another thread held at the fork is never released in the child. That includes the
/// guard of a static that was being initialised. So a lone thread that waits for one is stuck.
bool is_stuck(pid_t child) {
    const std::string folder = "/proc/" + std::to_string(child);
    std::ifstream call{folder + "/syscall"};
    long number = -1;
    std::array<std::uint64_t, 4> arguments{};  // A futex's address, operation, value and timeout.
    call >> number >> std::hex >> arguments[0] >> arguments[1] >> arguments[2] >> arguments[3];
    return call && number == SYS_futex &&
           (static_cast<int>(arguments[1]) & FUTEX_CMD_MASK) != FUTEX_WAKE && arguments[3] == 0 &&
           status_of(folder, "Threads:") == 1;
}

enum class Wait : std::uint8_t { closed, out_of_time, stuck };

/// Reads until the pipe is closed, the time runs out or the child is stuck.
Wait read_from(pid_t child, int pipe, std::chrono::nanoseconds time, std::string& bytes) {
    const Timer::time_point start = Timer::now();
    for (std::array<char, 4096> buffer{};;) {
        const auto left = time.count() == 0 ? between_checks : time - (Timer::now() - start);
        if (left.count() <= 0) {
            return Wait::out_of_time;
        }
        pollfd waiting{pipe, POLLIN, 0};
        const auto wait =
            std::chrono::ceil<std::chrono::milliseconds>(std::min(left, between_checks));
        if (::poll(&waiting, 1, static_cast<int>(wait.count())) == 1) {
            const ssize_t count = ::read(pipe, buffer.data(), buffer.size());
            if (count <= 0) {
                return Wait::closed;
            }
            bytes.append(buffer.data(), static_cast<std::size_t>(count));
        } else if (is_stuck(child)) {
            return Wait::stuck;
        }
    }
}

/// Returns nothing if the child got stuck.
std::optional<ChildResult> try_in_child(const std::function<std::string()>& work,
                                        std::chrono::nanoseconds time, std::uint64_t memory) {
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
    const Wait wait = child > 0 ? read_from(child, ends[0], time, bytes) : Wait::closed;
    ::close(ends[0]);
    if (child < 0) {
        throw Error{"cannot start a process: " + std::generic_category().message(error)};
    }
    if (wait != Wait::closed) {
        ::kill(child, SIGKILL);
    }
    while (::waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
    }
    using End = ChildResult::End;
    if (wait != Wait::closed) {
        return wait == Wait::stuck ? std::nullopt : std::optional{ChildResult{End::out_of_time}};
    }
    if (bytes.ends_with(finished_mark)) {
        bytes.pop_back();
        return ChildResult{End::finished, std::move(bytes)};
    }
    return ChildResult{bytes.ends_with(out_of_memory_mark) ? End::out_of_memory : End::crashed};
}

}  // namespace

ChildResult run_in_child(const std::function<std::string()>& work, std::chrono::nanoseconds time,
                         std::uint64_t memory) {
    for (int tries = 0; tries != max_tries; ++tries) {
        if (std::optional<ChildResult> result = try_in_child(work, time, memory)) {
            return std::move(*result);
        }
    }
    throw Error{
        "cannot run the rules in a process of their own: they wait for a lock that this program "
        "keeps holding"};
}

}  // namespace takt::platform
