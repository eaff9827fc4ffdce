// The options of the server's commands. CLI11 is slow to compile, so they are in a header, which
// only command_line.cpp includes.

#pragma once

#include "cli/adder.hpp"

namespace takt::frontend {

template <class Target>
void add_admission_option(const Adder& add, const char* name, Target& value, const char* help) {
    const auto take = [name, &value](Text text) {
        constexpr std::array words{"anyone", "signed-in", "admin"};
        const auto* const found = std::ranges::find(words, text);
        if (found == words.end()) {
            throw Error{name + (" must be anyone, signed-in or admin, not " + in_quotes(text))};
        }
        value = static_cast<Admitted>(found - words.begin());
    };
    add.once(name, "WHO", take, help);
}

inline void add_access_options(const Adder& add, ServeArguments& arguments) {
    ServerOptions& options = arguments.options;
    add.optional("--admin-token-file", "FILE", arguments.admin_token_file,
                 "Holds the admin's token");
    add.each(
        "--allow-origin", "ORIGIN", [&](Text origin) { options.allowed_origins.push_back(origin); },
        "Let pages from there use the server; may be repeated");
    CLI::Option* key = add.optional("--jwt-key", "FILE", arguments.jwt_key_file,
                                    "Accept a login's tokens: its public key, JWK set or secret");
    key->needs(
        add.optional("--jwt-issuer", "TEXT", arguments.login.issuer, "The \"iss\" of those tokens")
            ->needs(key));
    key->needs(add.optional("--jwt-audience", "TEXT", arguments.login.audience,
                            "The \"aud\" of those tokens")
                   ->needs(key));
    add_admission_option(add, "--may-create", options.may_create,
                         "anyone, signed-in or admin (default: admin if there is one)");
    add_admission_option(add, "--may-join", options.may_join,
                         "anyone, signed-in or admin (default: anyone)");
}

inline void add_storage_options(const Adder& add, ServerOptions& options) {
    CLI::Option* data = add.optional("--data", "DIR", options.data,
                                     "The folder for the matches (default: takt-data)");
    const auto take_url = [&](Text url) {
        options.database =
            url.empty() ? throw Error{"--database is empty: give a postgresql:// URL"} : url;
    };
    add.once("--database", "URL", take_url,
             "Keep them in PostgreSQL instead, which servers can share")
        ->excludes(data);
    const auto take_days = [&](Text text) {
        char* end = nullptr;
        const double days = std::strtod(text.c_str(), &end);
        if (text.empty() || *end != '\0' || std::isnan(days) || days < 0 || days > 36'500) {
            throw Error{"--keep must be from 0 to 36500 days, not " + in_quotes(text)};
        }
        options.keep = std::chrono::seconds{std::llround(days * 86'400)};
    };
    add.once("--keep", "DAYS", take_days,
             "Delete a finished match after this time (default: never)");
    add.command.add_flag("--pause-clocks", options.pause_clocks,
                         "Stop the matches' clocks while no server is up");
}

inline void add_serve_options(const Adder& add, ServeArguments& arguments) {
    add.command.add_option("MODEL", arguments.models, "The models: names, or .lua files")
        ->type_name("");
    add.command.add_flag("--relay", arguments.options.relays,
                         "Pass on the messages of lockstep peers, over WebSocket and UDP");
    add.optional("--host", "H", arguments.options.host,
                 "The address to listen on (default: 127.0.0.1)");
    add.count<std::uint16_t>("--port", "P", arguments.options.port,
                             "Its port; 0 takes any (default: 8080)", UINT16_MAX);
    add_storage_options(add, arguments.options);
    add_access_options(add, arguments);
    add.optional("--page", "DIR", arguments.options.page, "Serve your own page from this folder");
    add.command.add_flag("--watch", arguments.watch,
                         "Reload a script whenever it is saved, as SIGHUP does");
    add.count("--max-connections", "N", arguments.options.max_connections,
              "Connections at once (default: 10000)", 1'000'000, 1);
    add.count<std::uint32_t>("--rate", "N", arguments.options.rate,
                             "Requests a second for each seat (default: 500)", 1'000'000'000, 1);
    add.count<std::uint32_t>("--create-rate", "N", arguments.options.create_rate,
                             "New matches a second (default: 1000)", 1'000'000'000, 1);
    add.count("--send-queue", "BYTES", arguments.options.send_queue,
              "How far a stream may fall behind (default: 1048576)", UINT32_MAX, 1);
    add.count<std::chrono::seconds>("--idle", "SECONDS", arguments.options.idle,
                                    "When a silent connection or match is let go (default: 60)",
                                    1'000'000, 1);
    // SQLite stores at most 1,000,000,000 bytes in a row.
    add.count("--max-match", "BYTES", arguments.options.max_match,
              "The largest stored world of a match (default: 8388608)", 900'000'000, 1);
}

inline void add_backup_commands(const Adder& app, BackupArguments& arguments) {
    for (const auto& [name, help] :
         {std::pair{"backup", "Copy a server's matches to a file, even while it runs"},
          {"restore", "Replace a stopped server's matches with a backup"}}) {
        const Adder add = app.subcommand(name, help);
        add.required("FILE", "", arguments.file, "The backup");
        add.optional("--data", "DIR", arguments.data,
                     "The folder for the matches (default: takt-data)");
    }
    const Adder add = app.subcommand("migrate", "Copy a stopped server's matches to PostgreSQL");
    add.optional("--data", "DIR", arguments.data,
                 "The folder for the matches (default: takt-data)");
    add.required("--database", "URL", arguments.database, "An empty PostgreSQL database");
}

}  // namespace takt::frontend
