#include "platform/process.hpp"

#include <takt/platform.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <csignal>

namespace takt::platform {
namespace {

constexpr std::array ending_signals{SIGINT, SIGTERM};

std::atomic<bool> interrupted = false;

/// Removes the temporary files, and ends the process as the signal would have.
void end_by_signal(int signal) {
    remove_temporary_files();
    static_cast<void>(std::signal(signal, SIG_DFL));
    static_cast<void>(std::raise(signal));
}

}  // namespace

void prepare_command() {
    // Fill closed standard descriptors, or the next file opened could receive standard error's
    // output. Each placeholder is opened in the wrong direction, so using it still fails.
    for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (::fcntl(standard, F_GETFD) == -1) {
            ::open("/dev/null", standard == STDIN_FILENO ? O_WRONLY : O_RDONLY);
        }
    }
    // Signals that are already ignored or handled are left alone.
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ}) {
        struct sigaction action {};
        if (::sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_DFL) {
            action.sa_handler = signal == SIGXFSZ ? SIG_IGN : end_by_signal;
            ::sigaction(signal, &action, nullptr);
        }
    }
}

struct Interrupt::EarlierHandlers : std::array<struct sigaction, ending_signals.size()> {};

Interrupt::Interrupt() : earlier_{std::make_unique<EarlierHandlers>()} {
    interrupted = false;
    struct sigaction handler {};
    handler.sa_handler = [](int signal) {
        if (interrupted.exchange(true)) {
            end_by_signal(signal);
        }
    };
    handler.sa_flags = SA_RESTART;
    for (std::size_t i = 0; i != ending_signals.size(); ++i) {
        ::sigaction(ending_signals[i], &handler, &earlier_->at(i));
    }
}

Interrupt::~Interrupt() {
    for (std::size_t i = 0; i != ending_signals.size(); ++i) {
        ::sigaction(ending_signals[i], &(*earlier_)[i], nullptr);
    }
}

bool Interrupt::was_received() {
    return interrupted;
}

struct ServerSignals::Masks {
    sigset_t held;
    sigset_t before;
};

ServerSignals::ServerSignals() : masks_{std::make_unique<Masks>()} {
    ::sigemptyset(&masks_->held);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGXFSZ, SIGPIPE}) {
        ::sigaddset(&masks_->held, signal);
    }
    ::pthread_sigmask(SIG_BLOCK, &masks_->held, &masks_->before);
}

ServerSignals::~ServerSignals() {
    for (const timespec no_wait{}; ::sigtimedwait(&masks_->held, nullptr, &no_wait) > 0;) {
    }
    ::pthread_sigmask(SIG_SETMASK, &masks_->before, nullptr);
}

ServerSignals::Request ServerSignals::next(std::optional<std::chrono::milliseconds> most) const {
    const timespec wait{0, most ? std::chrono::nanoseconds{*most}.count() : 0};
    const int signal = most ? ::sigtimedwait(&masks_->held, nullptr, &wait)
                            : ::sigwaitinfo(&masks_->held, nullptr);
    if (signal == SIGINT || signal == SIGTERM) {
        return Request::stop;
    }
    return signal == SIGHUP ? Request::reload : Request::none;
}

}  // namespace takt::platform
