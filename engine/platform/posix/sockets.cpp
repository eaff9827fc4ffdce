
#include <takt/platform.hpp>

#include <poll.h>

#ifdef __linux__
#include <linux/sockios.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/ioctl.h>
#endif

namespace takt::platform {

SendProgress send_progress_of([[maybe_unused]] int socket) {
    SendProgress sending;
#ifdef __linux__
    tcp_info info{};
    if (socklen_t size = sizeof info;
        ::getsockopt(socket, IPPROTO_TCP, TCP_INFO, &info, &size) == 0) {
        sending.quiet_for = std::chrono::milliseconds{info.tcpi_last_data_sent};
    }
    int unsent = 0;
    sending.has_backlog = ::ioctl(socket, SIOCOUTQNSD, &unsent) == 0 && unsent != 0;
#endif
    return sending;
}

bool wait_for_socket(int socket, bool or_written, std::chrono::milliseconds most) {
    pollfd waiting{socket, static_cast<short>(or_written ? POLLIN | POLLOUT : POLLIN), 0};
    return ::poll(&waiting, 1, static_cast<int>(most.count())) != 0;
}

}  // namespace takt::platform
