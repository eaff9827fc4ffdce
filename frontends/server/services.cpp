#include "server/services.hpp"

#include "server/tokens.hpp"

#include <takt/text.hpp>

#include <spdlog/logger.h>

namespace takt::frontend {

Services::Services(ServerOptions settings, const std::vector<Model>& models,
                   std::function<void(const std::string&)> on_alarm)
    : Site{std::move(settings)},
      admin_hash_{hash_of_token(options.admin_token)},
      served_{std::make_shared<ServedModels>(models)},
      store{options.database.empty() ? open_sqlite(options.data) : open_postgres(options.database),
            options.pause_clocks},
      alarms{std::move(on_alarm)} {}

std::shared_ptr<ServedModels> Services::served() const {
    const std::lock_guard lock{mutex_};
    return served_;
}

void Services::replace_served(std::shared_ptr<ServedModels> served) {
    const std::lock_guard lock{mutex_};
    served_ = std::move(served);
    aside_.clear();
}

Caller Services::identify(std::string token) const {
    if (token.empty()) {
        return {};
    }
    std::string hash = hash_of_token(token);
    if (hash == admin_hash_) {
        return {.is_admin = true};
    }
    return login_ && Login::is_jwt(token)
               ? login_->check(token)
               : Caller{.token = std::move(token), .token_hash = std::move(hash)};
}

Reply Services::reply_to_failure(std::string_view place, const HttpError& otherwise) const {
    try {
        throw;
    } catch (const DatabaseAway& failure) {
        std::unique_lock lock{mutex_};
        if (const auto now = std::chrono::steady_clock::now(); now >= may_warn_of_absence_at_) {
            may_warn_of_absence_at_ = now + std::chrono::seconds{10};
            lock.unlock();
            warn(std::string{place} + ": " + failure.what());
        }
        return Reply::error(
            503, "the server cannot reach its database for now: send the same request again");
    } catch (const StoreFailure& failure) {
        warn(std::string{place} + ": " + failure.what());
        return Reply::error(
            otherwise.status == 507
                ? otherwise
                : HttpError{503, "the server cannot read its database for now: try again"});
    } catch (...) {
        return Site::reply_to_failure(place, otherwise);
    }
}

Reply Services::reply_to_failed_commit(const std::exception_ptr& failure,
                                       std::string_view place) const {
    try {
        std::rethrow_exception(failure);
    } catch (...) {
        return reply_to_failure(
            place, {507, "the server cannot write to its disk: send the same request again later"});
    }
}

void Services::try_later(const std::string& match) {
    alarms.set(match, wall_clock() + milliseconds_to_retry);
}

void Services::wake_at(const std::string& match, std::int64_t due) {
    alarms.set(match, store.clock.on_the_wall(due));
}

HttpError Services::set_aside(const std::string& match, const std::string& reason) {
    std::unique_lock lock{mutex_};
    if (aside_.insert(match).second) {
        lock.unlock();
        warn("match " + match + " is set aside, and kept as it is: " + reason);
    }
    return HttpError{
        409, "match " + match + " cannot be resumed, and is set aside: the server's log says why"};
}

std::string Services::metrics() const {
    std::string text;
    const auto add = [&](const std::string& name, const char* help, std::uint64_t value) {
        text += "# HELP " + name + ' ' + help + "\n# TYPE " + name +
                (name.ends_with("_total") ? " counter\n" : " gauge\n") + name + ' ' +
                std::to_string(value) + '\n';
    };
    add("takt_matches_created_total", "Matches created.", created);
    add("takt_matches_in_memory", "Matches that are in memory.", in_memory);
    add("takt_actions_accepted_total", "Actions that the rules accepted.", accepted);
    add("takt_actions_rejected_total", "Actions that the rules rejected.", rejected);
    add("takt_actions_repeated_total", "Actions whose id had a receipt already.", repeated);
    add("takt_requests_refused_total", "Requests that got an error.", refused);
    add("takt_commits_total", "Transactions written to disk.", store.writer.transactions);
    add("takt_commit_failures_total", "Transactions that could not be written.",
        store.writer.failures);
    add("takt_commit_conflicts_total", "Changes redone because another server came first.",
        store.writer.conflicts);
    add("takt_connections", "Connections that are open.", connections);
    const std::lock_guard lock{mutex_};
    add("takt_matches_set_aside", "Matches that cannot be resumed.", aside_.size());
    return text;
}

bool Services::begin_work() {
    const std::lock_guard lock{mutex_};
    working_ += draining_ ? 0 : 1;
    return !draining_;
}

void Services::end_work() {
    const std::lock_guard lock{mutex_};
    if (--working_ == 0 && draining_) {
        drained_.notify_all();
    }
}

bool Services::drain(WorkerPool::Clock::time_point deadline) {
    std::unique_lock lock{mutex_};
    draining_ = true;
    const bool is_done = drained_.wait_until(lock, deadline, [&] { return working_ == 0; });
    lock.unlock();
    store.backend->stop_watching();
    alarms.stop();
    const bool have_bots_stopped = bots.stop(deadline);
    const bool have_workers_stopped = workers.stop(deadline);
    store.writer.stop();
    return is_done && have_bots_stopped && have_workers_stopped;
}

}  // namespace takt::frontend
