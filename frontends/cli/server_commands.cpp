#include "cli/commands.hpp"

#include "cli/arguments.hpp"
#include "cli/live/watcher.hpp"
#include "input/unicode.hpp"

#include <takt/platform.hpp>
#include <takt/text.hpp>

#include <spdlog/logger.h>
#include <spdlog/sinks/ostream_sink.h>

namespace takt::frontend {
namespace {

ServerOptions server_options(const ServeArguments& arguments, const Console& console) {
    ServerOptions options = arguments.options;
    if (arguments.admin_token_file) {
        const std::string text =
            platform::File::open_to_read(*arguments.admin_token_file).read_all();
        options.admin_token =
            trimmed(std::string_view{text}.substr(0, text.find_last_not_of(" \t\r\n") + 1));
        if (options.admin_token.empty() ||
            std::ranges::any_of(options.admin_token, [](char c) { return c <= ' ' || c > '~'; })) {
            throw Error{*arguments.admin_token_file +
                        " must hold one token, in ASCII and with no spaces"};
        }
    }
    if (arguments.jwt_key_file) {
        options.login.emplace(arguments.login).key =
            platform::File::open_to_read(*arguments.jwt_key_file).read_all();
    }
    options.logger = std::make_shared<spdlog::logger>(
        "takt", std::make_shared<spdlog::sinks::ostream_sink_mt>(console.err, true));
    options.logger->set_pattern("%Y-%m-%dT%TZ %l: %v", spdlog::pattern_time_type::utc);
    return options;
}

std::string count_of_matches(std::int64_t count) {
    return std::to_string(count) + (count == 1 ? " match" : " matches");
}

const ScriptSources& sources_of(const Model& model) {
    return model.schedule().scripting().sources;
}

}  // namespace

int serve_models(const ModelFinder& finder, const ServeArguments& arguments,
                 const Console& console) {
    if (arguments.models.empty() && !arguments.options.relays) {
        throw Error{"MODEL is required, unless the server is only a --relay"};
    }
    const ServerOptions options = server_options(arguments, console);
    const platform::ServerSignals signals;
    const auto load = [&] {
        std::vector<Model> loaded;
        std::ranges::transform(arguments.models, std::back_inserter(loaded),
                               [&](const std::string& name) { return finder.find(name); });
        return loaded;
    };
    std::vector<Model> models = load();
    std::map<std::size_t, FileWatch> watches;
    for (std::size_t i = 0; i != models.size(); ++i) {
        if (arguments.watch && sources_of(models[i]).has_main) {
            watches.emplace(i, FileWatch{arguments.models[i], sources_of(models[i])});
        }
    }
    platform::raise_open_file_limit();
    Server server{models, options};
    const bool is_ipv6 = options.host.find(':') != std::string::npos;
    console.out << "listening on http://" << (is_ipv6 ? '[' + options.host + ']' : options.host)
                << ':' << server.port() << '/' << std::endl;

    using Request = platform::ServerSignals::Request;
    const auto wait =
        watches.empty() ? std::nullopt : std::optional{std::chrono::milliseconds{100}};
    for (auto request = Request::none; request != Request::stop; request = signals.next(wait)) {
        if (request != Request::reload && std::ranges::none_of(watches, [&](auto& each) {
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
                                  escape_controls(error.what()));
            applied = false;
        }
        for (auto& [model, watch] : watches) {
            watch.note_result(applied, sources_of(models[model]));
        }
    }
    if (!server.stop()) {
        std::_Exit(0);
    }
    return 0;
}

int back_up_server(const BackupArguments& arguments, const Console& console) {
    const std::int64_t matches = back_up_matches(arguments.data, arguments.file);
    console.out << "backed up " << count_of_matches(matches) << " to " << arguments.file << '\n';
    return 0;
}

int migrate_server(const BackupArguments& arguments, const Console& console) {
    const std::int64_t matches = migrate_matches(arguments.data, arguments.database);
    console.out << "copied " << count_of_matches(matches) << " to PostgreSQL\n";
    return 0;
}

int restore_server(const BackupArguments& arguments, const Console& console) {
    const std::string& folder = arguments.data;
    const RestoredMatches restored = restore_matches(arguments.file, folder);
    console.out << "restored " << count_of_matches(restored.matches) << " to " << folder << '\n';
    if (!restored.earlier.empty()) {
        console.out << "the database that was there is kept as " << restored.earlier << '\n';
    }
    return 0;
}

}  // namespace takt::frontend
