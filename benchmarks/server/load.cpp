// Plays many matches of connect4 at once against `takt serve`, in turns with the database alone
// storing the same rows with a commit each. STORE is a new folder, or a PostgreSQL URL.
//
// usage: takt_load TAKT STORE [MATCHES [CONNECTIONS]]

#include "clients.hpp"
#include "commit_each.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <memory>
#include <random>

namespace bench {
namespace {

/// A draw, less its last move, so that every match stays live.
constexpr std::string_view game = "12121221212134343443434356565665656577777";

class ServerProcess {
public:
    ServerProcess(const std::string& takt, const std::string& store) {
        const std::string command = "echo $$; exec '" + takt +
                                    "' serve connect4 --port 0 --create-rate 1000000 --idle 3600 " +
                                    (is_postgres(store) ? "--database '" : "--data '") + store +
                                    "'";
        output_.reset(::popen(command.c_str(), "r"));
        if (!output_ || std::fscanf(output_.get(), "%d listening on http://127.0.0.1:%hu",
                                    &process_, &port_) != 2) {
            throw std::runtime_error{"cannot start " + takt};
        }
    }
    ServerProcess(const ServerProcess&) = delete;
    ServerProcess& operator=(const ServerProcess&) = delete;
    ~ServerProcess() { ::kill(process_, SIGTERM); }

    [[nodiscard]] std::uint16_t port() const { return port_; }

    [[nodiscard]] double resident_bytes() const {
        double pages = 0;
        std::ifstream{"/proc/" + std::to_string(process_) + "/statm"} >> pages >> pages;
        return pages * static_cast<double>(::sysconf(_SC_PAGESIZE));
    }

private:
    std::unique_ptr<FILE, int (*)(FILE*)> output_{nullptr, ::pclose};
    pid_t process_ = 0;
    std::uint16_t port_ = 0;
};

struct Seats {
    std::string path;
    std::array<std::string, 2> tokens;
};

std::string text_at(std::string_view json, const std::string& key) {
    json.remove_prefix(json.find('"' + key + "\":\"") + key.size() + 4);
    return std::string{json.substr(0, json.find('"'))};
}

std::vector<double> play_ply(Clients& clients, const std::vector<Seats>& matches, std::size_t ply) {
    const std::string body =
        R"({"id":"m)" + std::to_string(ply) + R"(","action":"Drop","column":)" + game[ply] + '}';
    const std::string expected =
        R"({"accepted":true,"reason":"","tick":)" + std::to_string(ply + 1) + ',';
    return clients.post(
        matches.size(),
        [&](std::size_t i) {
            return Post{matches[i].path, matches[i].tokens[ply % 2], body};
        },
        [&](std::size_t /*number*/, std::string_view receipt) {
            if (!receipt.starts_with(expected)) {
                throw std::runtime_error{"a wrong receipt: " + std::string{receipt}};
            }
        });
}

void print_waits(std::size_t connections, std::vector<double> waits) {
    std::ranges::sort(waits);
    std::printf("  latency with %zu at once: median %.2f ms, 99th percentile %.2f ms\n",
                connections, 1e3 * waits[waits.size() / 2], 1e3 * waits[waits.size() * 99 / 100]);
}

void measure(const std::string& takt, const std::string& store, std::size_t count,
             std::size_t connections) {
    const ServerProcess server{takt, store};
    const CommitAction commit_alone =
        is_postgres(store) ? commits_to_postgres(store) : commits_to_sqlite(store + "/plain.db");
    Clients clients{server.port(), connections};
    const double empty = server.resident_bytes();
    std::vector<Seats> matches(count);
    clients.post(
        count,
        [](std::size_t) {
            return Post{"/v1/matches", "", "{}"};
        },
        [&](std::size_t i, std::string_view made) {
            matches[i] = {"/v1/matches/" + text_at(made, "id") + "/actions",
                          {text_at(made, "red"), text_at(made, "yellow")}};
        });

    constexpr std::size_t plain_turn = 500;
    constexpr auto plies = game.size() - 1;
    std::mt19937 order;
    std::vector<double> waits;
    double served = 0;
    double alone = 0;
    for (std::size_t ply = 0; ply != plies; ++ply) {
        std::ranges::shuffle(matches, order);
        const double began = seconds_now();
        std::ranges::copy(play_ply(clients, matches, ply), std::back_inserter(waits));
        served += seconds_now() - began;
        const double between = seconds_now();
        for (std::size_t i = 0; i != plain_turn; ++i) {
            commit_alone(order() % count, ply * plain_turn + i);
        }
        alone += seconds_now() - between;
    }
    const double rate = static_cast<double>(waits.size()) / served;
    const double plain_rate = plain_turn * plies / alone;
    const double each = (server.resident_bytes() - empty) / static_cast<double>(count);
    std::printf("\nserving %zu matches of connect4 on %s\n", count,
                is_postgres(store) ? "PostgreSQL" : "SQLite");
    const int target = is_postgres(store) ? 3 : 5;
    std::printf("  %.1f KB for each; target: under 50: %s\n", each / 1000,
                each < 50'000 ? "met" : "MISSED");
    std::printf(
        "  %.0f durable actions a second, %.2fx the %.0f of a commit each; target: %dx: %s\n", rate,
        rate / plain_rate, plain_rate, target, rate >= target * plain_rate ? "met" : "MISSED");
    print_waits(connections, waits);
    Clients one{server.port(), 1};
    print_waits(1, play_ply(one, matches, plies));
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) try {
    const std::vector<std::string> words{argv, argv + argc};
    bench::measure(words.at(1), words.at(2), argc > 3 ? std::stoul(words[3]) : 5000,
                   argc > 4 ? std::stoul(words[4]) : 1000);
} catch (const std::exception& error) {
    std::printf("takt_load: %s\n", error.what());
    return 1;
}
