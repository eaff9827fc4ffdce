#include "cli/commands.hpp"

#ifdef TAKT_WITH_SERVER

#include "cli/live/watcher.hpp"
#include "cli/run_arguments.hpp"
#include "files/descriptor.hpp"
#include "input/unicode.hpp"
#include "rules/rule_book.hpp"
#include "text/words.hpp"

#include <takt/server.hpp>

#include <spdlog/logger.h>
#include <spdlog/sinks/ostream_sink.h>
#include <sys/resource.h>

#include <csignal>

namespace takt::detail {
namespace {

ServerOptions server_options(const ServeArguments& arguments, const Console& console) {
    ServerOptions options;
    const auto read = [](const char* option, const std::optional<std::string>& text, auto& value,
                         std::uint64_t most, std::uint64_t least = 1) {
        value = text ? static_cast<std::remove_reference_t<decltype(value)>>(
                           parse_count(option, *text, most, least))
                     : value;
    };
    options.host = arguments.host.value_or(options.host);
    options.data = arguments.data.value_or(options.data);
    read("--port", arguments.port, options.port, UINT16_MAX, 0);
    read("--max-connections", arguments.max_connections, options.max_connections, 1'000'000);
    read("--rate", arguments.rate, options.rate, 1'000'000'000);
    read("--create-rate", arguments.create_rate, options.create_rate, 1'000'000'000);
    read("--send-queue", arguments.send_queue, options.send_queue, UINT32_MAX);
    read("--idle", arguments.idle, options.idle, 1'000'000);
    // SQLite stores at most 1,000,000,000 bytes in a row.
    read("--max-match", arguments.max_match, options.max_match, 900'000'000);
    if (arguments.admin_token_file) {
        const std::string text = Descriptor::open_to_read(*arguments.admin_token_file).read_all();
        options.admin_token =
            trimmed(std::string_view{text}.substr(0, text.find_last_not_of(" \t\r\n") + 1));
        if (options.admin_token.empty() ||
            std::ranges::any_of(options.admin_token, [](char c) { return c <= ' ' || c > '~'; })) {
            throw Error{*arguments.admin_token_file +
                        " must hold one token, in ASCII and with no spaces"};
        }
    }
    options.logger = std::make_shared<spdlog::logger>(
        "takt", std::make_shared<spdlog::sinks::ostream_sink_mt>(console.err, true));
    options.logger->set_pattern("%Y-%m-%dT%TZ %l: %v", spdlog::pattern_time_type::utc);
    return options;
}

/// Holds the signals for `next`, in this thread and all that it starts.
class HeldSignals {
public:
    HeldSignals() {
        ::sigemptyset(&held_);
        for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGXFSZ, SIGPIPE}) {
            ::sigaddset(&held_, signal);
        }
        ::pthread_sigmask(SIG_BLOCK, &held_, &before_);
    }
    HeldSignals(const HeldSignals&) = delete;
    HeldSignals& operator=(const HeldSignals&) = delete;

    ~HeldSignals() {
        while (next(0) > 0) {
        }
        ::pthread_sigmask(SIG_SETMASK, &before_, nullptr);
    }

    /// Below 0 if none comes in time.
    [[nodiscard]] int next(std::optional<long> milliseconds) const {
        const timespec wait{0, milliseconds.value_or(0) * 1'000'000};
        return milliseconds ? ::sigtimedwait(&held_, nullptr, &wait)
                            : ::sigwaitinfo(&held_, nullptr);
    }

private:
    sigset_t held_{};
    sigset_t before_{};
};

void allow_all_descriptors() {
    if (rlimit limit{}; ::getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        ::setrlimit(RLIMIT_NOFILE, &limit);
    }
}

const Sources& sources_of(const Model& model) {
    return book_of(model.schedule()).settings().storage.sources;
}

}  // namespace

int serve_models(const ModelShelf& shelf, const ServeArguments& arguments, const Console& console) {
    const ServerOptions options = server_options(arguments, console);
    const HeldSignals signals;
    const auto load = [&] {
        std::vector<Model> loaded;
        std::ranges::transform(arguments.models, std::back_inserter(loaded),
                               [&](const std::string& name) { return shelf.find(name); });
        return loaded;
    };
    std::vector<Model> models = load();
    std::map<std::size_t, FileWatch> watches;
    for (std::size_t i = 0; i != models.size(); ++i) {
        if (arguments.watch && sources_of(models[i]).has_main) {
            watches.emplace(i, FileWatch{arguments.models[i], sources_of(models[i])});
        }
    }
    allow_all_descriptors();
    Server server{models, options};
    const bool is_ipv6 = options.host.find(':') != std::string::npos;
    console.out << "listening on http://" << (is_ipv6 ? '[' + options.host + ']' : options.host)
                << ':' << server.port() << '/' << std::endl;

    for (int signal = 0; signal != SIGINT && signal != SIGTERM;
         signal = signals.next(watches.empty() ? std::nullopt : std::optional{100L})) {
        if (signal != SIGHUP && std::ranges::none_of(watches, [&](auto& each) {
                return each.second.poll(sources_of(models[each.first])).has_value();
            })) {
            continue;
        }
        bool applied = true;
        try {
            std::vector<Model> loaded = load();
            server.reload(loaded);
            models = std::move(loaded);
            options.logger->info("reloaded the models");
        } catch (const std::exception& error) {
            options.logger->error("could not reload, so nothing has changed: {}",
                                  visible(error.what()));
            applied = false;
        }
        for (auto& [model, watch] : watches) {
            watch.note_result(applied, sources_of(models[model]));
        }
    }
    return 0;
}

}  // namespace takt::detail

#else

int takt::detail::serve_models(const ModelShelf& /*shelf*/, const ServeArguments& /*arguments*/,
                               const Console& /*console*/) {
    throw Error{"this program was built without the server"};
}

#endif
