// A room's queue of jobs, and their commits.

#include "server/room.hpp"

#include "server/memory.hpp"
#include "server/tokens.hpp"

namespace takt::frontend {
namespace {

constexpr std::uint32_t most_waiting = 1000;
constexpr std::int64_t milliseconds_to_catch_up = 1000;

}  // namespace

Room::Room(Services& services, std::shared_ptr<const MatchRecord> record,
           std::unique_ptr<HostedMatch> match)
    : services_{services}, record_{std::move(record)}, match_{std::move(match)} {
    if (match_) {
        match_->limit_size(services_.options.max_match);
        ++services_.in_memory;
    }
}

std::size_t Room::viewer_for(const std::string& token) const {
    if (token.empty()) {
        return spectator;
    }
    const auto seat = std::ranges::find(record_->seats, hash_of_token(token), &Seat::token_hash);
    if (seat == record_->seats.end()) {
        throw HttpError{401, "the token is not one of this match's"};
    }
    return static_cast<std::size_t>(seat - record_->seats.begin());
}

// If this function throws, the job has not been queued.
void Room::post(Job job) {
    std::list<Job> place;
    const Job& added = place.emplace_back(std::move(job));
    const std::lock_guard lock{mutex_};
    ViewerQuota* quota = added.viewer ? &quotas_[*added.viewer] : nullptr;
    if (quota != nullptr && quota->waiting == most_waiting) {
        throw HttpError{429, "1,000 requests are waiting already"};
    }
    if (quota != nullptr && !quota->rate.allows(services_.options.rate)) {
        throw HttpError{429, "over the limit of " + std::to_string(services_.options.rate) +
                                 " requests a second"};
    }
    if (!services_.begin_work()) {
        return quota == nullptr ? void() : throw HttpError{503, "the server is stopping"};
    }
    if (quota != nullptr) {
        ++quota->waiting;
    }
    was_used_ = was_used_ || added.needs_match;
    jobs_.splice(jobs_.end(), place);
    if (jobs_.size() == 1) {
        job_ = &jobs_.front();
        run_soon();
    }
}

void Room::run_soon() {
    retry_until_allocated(
        [&] { services_.workers.post([self = shared_from_this()] { self->run_next(); }); });
}

void Room::run_next() {
    try {
        if ((job_->needs_match && !prepare()) || job_->run()) {
            return;
        }
    } catch (...) {
        return fail_job(retry_until_allocated([&] { return recover(); }));
    }
    end_job();
}

/// Recovers from the exception being handled, and returns the reply for the failed job.
Reply Room::recover() {
    try {
        throw;
    } catch (const HttpError& refusal) {
        return Reply::error(refusal);
    } catch (const StoreFailure& failure) {
        drop();
        services_.try_later(record_->id);
        return Reply::error(services_.cannot_read(record_->id, failure));
    } catch (const std::bad_alloc&) {
        drop();
        services_.try_later(record_->id);
    } catch (...) {
        drop();
    }
    return services_.reply_to_failure(
        "match " + record_->id,
        {500,
         "the rules of this match have failed, and nothing has changed: see the server's log"});
}

/// Loads the match and runs a due deadline. Returns false if that started a commit, after which the
/// job is restarted.
bool Room::prepare() {
    std::optional<Commit> commit;
    if (!match_) {
        try {
            match_ = std::make_unique<HostedMatch>(record_, *services_.served(), services_.store,
                                                   warner(), commit);
        } catch (const StoreFailure&) {
            throw;
        } catch (const Error& error) {
            services_.set_aside(record_->id, error.what());
            throw HttpError{409,
                            "match " + record_->id +
                                " cannot be resumed, and is set aside: the server's log says why"};
        }
        match_->limit_size(services_.options.max_match);
        ++services_.in_memory;
    }
    // Catching up is time-limited, because deadlines may come due faster than their ticks run.
    job_->began = job_->began.value_or(wall_clock());
    if (!commit && match_->deadline().value_or(INT64_MAX) <= *job_->began &&
        wall_clock() - *job_->began < milliseconds_to_catch_up) {
        commit = match_->pass_deadline(warner());
    }
    if (commit) {
        store(std::move(*commit), {});
    }
    return !commit;
}

// Calls `then`, which must not throw, once the commit is durable. Without it, the job restarts.
void Room::store(Commit commit, std::function<void()> then) {
    texts_.clear();
    MatchStore::Done done = [this, self = shared_from_this(), news = notifications_for(commit),
                             due = match_->status().due,
                             then = std::move(then)](const std::exception_ptr& failure) {
        if (failure) {
            drop();
            services_.try_later(record_->id);
            return fail_job(retry_until_allocated([&] {
                return services_.reply_to_failed_commit(
                    failure, "match " + record_->id + ": cannot be stored");
            }));
        }
        then ? then() : void();
        for (const auto& [subscriber, message] : news) {
            if (const auto listener = subscriber.lock()) {
                listener->send(message);
            }
        }
        if (due) {
            services_.alarms.set(record_->id, *due);
        }
        then ? end_job() : run_soon();
    };
    services_.store.commit(std::move(commit), std::move(done));
}

void Room::fail_job(const Reply& reply) {
    if (job_->answer) {
        job_->answer(reply);
    }
    end_job();
}

void Room::end_job() {
    std::list<Job> ended;
    {
        const std::lock_guard lock{mutex_};
        ended.splice(ended.begin(), jobs_, jobs_.begin());
        if (ended.front().viewer) {
            --quotas_[*ended.front().viewer].waiting;
        }
        if (!jobs_.empty()) {
            job_ = &jobs_.front();
            run_soon();
        }
    }
    ended.clear();
    services_.end_work();
}

void Room::drop() {
    services_.in_memory -= match_ ? 1U : 0U;
    match_.reset();
    texts_.clear();
}

HostedMatch::Warn Room::warner() const {
    return
        [this](const std::string& text) { services_.warn("match " + record_->id + ": " + text); };
}

void Room::refresh() {
    retry_until_allocated(
        [&] { post({.run = [this] { return drop(), false; }, .needs_match = false}); });
    advance();
}

bool Room::evict_if_idle() {
    std::unique_lock lock{mutex_};
    if (std::exchange(was_used_, false) || !jobs_.empty()) {
        return false;
    }
    drop();
    return true;
}

}  // namespace takt::frontend
