// What the explorer's page asks for. pages/explorer/api.ts has the type of each answer. The routes
// are private to the page, and may change with it.

#pragma once

#include "explorer/session.hpp"
#include "server/routes/routes.hpp"
#include "server/routes/target.hpp"

namespace takt::frontend {

// What the build bundles from pages/explorer.
extern const char* const explorer_html;
extern const char* const explorer_css;
extern const char* const explorer_js;

/// Throws `Error` for a request that cannot be answered.
Reply explorer_reply(ExplorerSession& session, const Request& request);

/// One request. Most name a place, with `run`, `tick` and perhaps `stage`.
struct Question {
    [[nodiscard]] std::string text(const std::string& name) const {
        return target.text(name).value_or("");
    }
    [[nodiscard]] std::uint64_t number(const std::string& name, std::uint64_t otherwise = 0) const;
    [[nodiscard]] ExploredRun& run(const std::string& name = "run") const;
    [[nodiscard]] std::uint64_t tick() const { return number("tick", run().replay().first_tick()); }
    [[nodiscard]] std::optional<std::size_t> stage() const;
    [[nodiscard]] World world() const { return run().world_at(tick(), stage()); }

    ExplorerSession& session;
    const RouteTarget& target;
    const std::string& body;
};

/// The most items in one answer.
inline constexpr std::size_t page_size = 50;

// overview_routes.cpp
JsonObject show_session(const Question& question);
JsonObject show_survey(const Question& question);
JsonObject show_schedule(const Question& question);
JsonObject show_source(const Question& question);
JsonObject show_divergence(const Question& question);
JsonObject show_differences(const Question& question);

// state_routes.cpp
JsonObject show_state(const Question& question);
JsonObject list_rows(const Question& question);
JsonObject show_entity(const Question& question);

// tick_routes.cpp
JsonObject show_stages(const Question& question);
JsonObject show_tick(const Question& question);
JsonObject search_rejections(const Question& question);

// value_routes.cpp
JsonObject show_why(const Question& question);
JsonObject show_history(const Question& question);

// map_routes.cpp
JsonObject show_map(const Question& question);
std::vector<std::string> maps_in(const World& world);

// game_routes.cpp
JsonObject show_game(const Question& question);

// live_routes.cpp. All but the first two are posted.
JsonObject show_controls(const Question& question);
Reply send_saved_run(const Question& question);
JsonObject step_run(const Question& question);
JsonObject queue_change(const Question& question);
JsonObject branch_run(const Question& question);
JsonObject restart_run(const Question& question);

}  // namespace takt::frontend
