#include "cli/signals.hpp"

#include "files/temporary_name.hpp"

#include <csignal>
#include <initializer_list>

namespace takt::detail {

void clean_up_on_signals() {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ}) {
        struct sigaction action {};
        if (::sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_DFL) {
            action.sa_handler = signal == SIGXFSZ ? SIG_IGN : end_by_signal;
            ::sigaction(signal, &action, nullptr);
        }
    }
}

void end_by_signal(int signal) {
    remove_temporary_files();
    static_cast<void>(std::signal(signal, SIG_DFL));
    static_cast<void>(std::raise(signal));
}

}  // namespace takt::detail
