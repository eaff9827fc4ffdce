// The list of matches, and the feed of results.

#include "server/routes/handlers.hpp"

namespace takt::frontend {
namespace {

std::optional<MatchState> state_asked_for(const RouteTarget& target) {
    const std::optional<std::string> name = target.text("state");
    const auto* const found = std::ranges::find(state_names, name.value_or(""));
    if (name && found == state_names.end()) {
        throw HttpError{400, R"(a state is "open", "playing" or "over", not )" + in_quotes(*name)};
    }
    return name ? std::optional{static_cast<MatchState>(found - state_names.begin())}
                : std::nullopt;
}

std::vector<std::string> audiences_for(const Caller& caller, bool only_own) {
    if (only_own && (caller.is_admin || caller.is_anonymous())) {
        caller.refuse("mine=true needs a player's token");
    }
    std::vector<std::string> audiences;
    if (!only_own) {
        audiences.emplace_back(caller.is_admin ? admin_audience : public_audience);
    }
    if (!caller.subject.empty()) {
        audiences.push_back(audience_of_subject(caller.subject));
    }
    return audiences;
}

Reply page_of_matches(MatchStore& store, const Caller& caller, ListQuery query,
                      NumberFormat numbers) {
    if (!caller.token.empty() &&
        store.list({.token_hash = caller.token_hash, .limit = 1}).empty()) {
        throw HttpError{401, "the token is not the admin's, a login's or a match's"};
    }
    const std::int64_t limit = query.limit++;
    std::vector<MatchRecord> page = store.list(query);
    std::optional<std::string> next;
    if (std::ssize(page) > limit) {
        page.pop_back();
        next = std::to_string(page.back().number);
    }
    const auto summary = [&](const MatchRecord& match) {
        return summary_document(match, find_role(match, caller).value_or(MatchRole{}).viewer);
    };
    return {200,
            with_numbers(numbers,
                         JsonObject{}.add_list("matches", page, summary).add("next", next).text())};
}

// Places have no gaps and are never removed, so the page is read from the cursor's own result. If
// that is missing, the feed is shorter than its follower believes.
Reply page_of_results(MatchStore& store, std::int64_t after, std::int64_t limit,
                      NumberFormat numbers) {
    const auto found = store.results(after - 1, limit + (after == 0 ? 0 : 1));
    if (after != 0 && found.empty()) {
        throw HttpError{
            409, "the feed has no result " + std::to_string(after) +
                     ": the cursor is from another database, or from after this one's backup"};
    }
    std::vector<std::string> results;
    for (const auto& [place, result] : std::span{found}.subspan(after == 0 ? 0 : 1)) {
        results.push_back(R"({"cursor":)" + std::to_string(place) + ',' + result.substr(1));
    }
    JsonObject page;
    page.add_json("results", '[' + join(results, ",") + ']')
        .add("next", found.empty() ? after : found.back().first);
    return {200, with_numbers(numbers, page.text())};
}

}  // namespace

void list_matches(const RouteCall& call) {
    const RouteTarget& target = call.target;
    target.allow_only("model=NAME&state=STATE&mine=true&limit=N&after=CURSOR");
    const std::shared_ptr<const Caller> caller = call.caller();
    const ListQuery query{audiences_for(*caller, target.flag("mine")),
                          caller->token_hash,
                          state_asked_for(target),
                          target.text("model"),
                          target.number("after").value_or(INT64_MAX),
                          target.limit(50, 200)};
    call.lobby.count_list(*caller);
    call.lobby.answer_on_worker(
        [&store = call.services.store, caller, query, numbers = target.numbers()] {
            return page_of_matches(store, *caller, query, numbers);
        },
        call.answer);
}

void list_results(const RouteCall& call) {
    const RouteTarget& target = call.target;
    const std::shared_ptr<const Caller> caller = call.caller();
    caller->require(Admitted::admin, "the feed of results");
    target.allow_only("after=CURSOR&limit=N");
    call.lobby.count_list(*caller);
    call.lobby.answer_on_worker(
        [&store = call.services.store, after = target.number("after").value_or(0),
         limit = target.limit(100, 1000),
         numbers = target.numbers()] { return page_of_results(store, after, limit, numbers); },
        call.answer);
}

}  // namespace takt::frontend
