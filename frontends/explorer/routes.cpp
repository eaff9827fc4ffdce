#include "explorer/routes.hpp"

namespace takt::frontend {
namespace {

using Handler = JsonObject (*)(const Question&);

const std::map<std::string, Handler, std::less<>>& handlers_for(std::string_view method) {
    static const std::map<std::string, Handler, std::less<>> read{
        {"/api/session", show_session},
        {"/api/survey", show_survey},
        {"/api/schedule", show_schedule},
        {"/api/source", show_source},
        {"/api/divergence", show_divergence},
        {"/api/differences", show_differences},
        {"/api/state", show_state},
        {"/api/rows", list_rows},
        {"/api/entity", show_entity},
        {"/api/stages", show_stages},
        {"/api/tick", show_tick},
        {"/api/rejections", search_rejections},
        {"/api/why", show_why},
        {"/api/history", show_history},
        {"/api/map", show_map},
        {"/api/game", show_game},
        {"/api/controls", show_controls}};
    static const std::map<std::string, Handler, std::less<>> posted{{"/api/step", step_run},
                                                                    {"/api/queue", queue_change},
                                                                    {"/api/branch", branch_run},
                                                                    {"/api/restart", restart_run}};
    return method == "GET" ? read
           : method == "POST"
               ? posted
               : throw HttpError{405, "the explorer takes GET and POST", "GET, HEAD, POST"};
}

std::optional<Reply> file_of_the_page(const std::string& path) {
    static const std::map<std::string, Reply> files{
        {"/", {200, explorer_html, "text/html; charset=utf-8"}},
        {"/explorer.css", {200, explorer_css, "text/css; charset=utf-8"}},
        {"/explorer.js", {200, explorer_js, "text/javascript; charset=utf-8"}}};
    const auto found = files.find(path);
    if (found == files.end()) {
        return std::nullopt;
    }
    Reply reply = found->second;
    reply.is_built_in_page = true;
    return reply;
}

}  // namespace

// The explorer shows secrets and source files, and has no login. So it answers no name but this
// machine's, which another site could point here, and no page but its own.
Reply explorer_reply(ExplorerSession& session, const Request& request) {
    if (!request.is_to_loopback) {
        throw HttpError{403, "the explorer answers only at 127.0.0.1 or localhost"};
    }
    const RouteTarget target{request.target};
    if (std::optional<Reply> file = file_of_the_page(target.path());
        file && request.method == "GET") {
        return *file;
    }
    if (request.is_from_another_origin) {
        throw HttpError{403, "another site's page cannot use the explorer"};
    }
    const Question question{session, target, request.body};
    if (target.path() == "/api/replay" && request.method == "GET") {
        return send_saved_run(question);
    }
    const auto& handlers = handlers_for(request.method);
    const auto handler = handlers.find(target.path());
    if (handler == handlers.end()) {
        throw HttpError{404, "there is no such route"};
    }
    return {200, handler->second(question).text()};
}

std::uint64_t Question::number(const std::string& name, std::uint64_t otherwise) const {
    const std::optional<std::int64_t> given = target.number(name);
    return given ? static_cast<std::uint64_t>(*given) : otherwise;
}

ExploredRun& Question::run(const std::string& name) const {
    return number(name) < session.runs.size() ? session.runs[number(name)]
                                              : throw HttpError{404, "there is no such run"};
}

std::optional<std::size_t> Question::stage() const {
    return target.number("stage") ? std::optional<std::size_t>{number("stage")} : std::nullopt;
}

}  // namespace takt::frontend
