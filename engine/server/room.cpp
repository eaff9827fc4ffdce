// A room's queue of jobs, and their commits.

#include "server/room.hpp"

#include "server/tokens.hpp"
#include "transaction/exception_text.hpp"

namespace takt::detail {
namespace {

constexpr std::uint32_t most_waiting = 1000;
constexpr std::int64_t milliseconds_to_catch_up = 1000;

}  // namespace

Room::Room(Services& services, std::shared_ptr<const MatchRecord> record,
           std::unique_ptr<HostedMatch> match)
    : services_{services}, record_{std::move(record)}, match_{std::move(match)} {
    services_.in_memory += match_ ? 1U : 0U;
}

std::size_t Room::viewer_for(const std::string& token) const {
    if (token.empty()) {
        return spectator;
    }
    const auto seat = std::ranges::find(record_->seats, hash_of_token(token), &Seat::token_hash);
    if (seat == record_->seats.end()) {
        throw Refusal{401, "the token is not one of this match's"};
    }
    return static_cast<std::size_t>(seat - record_->seats.begin());
}

void Room::post(Job job) {
    const std::lock_guard lock{mutex_};
    Allowance* allowance = job.viewer ? &allowances_[*job.viewer] : nullptr;
    if (allowance != nullptr && allowance->waiting == most_waiting) {
        throw Refusal{429, "1,000 requests are waiting already"};
    }
    if (allowance != nullptr && !allowance->rate.allows(services_.options.rate)) {
        throw Refusal{429, "over the limit of " + std::to_string(services_.options.rate) +
                               " requests a second"};
    }
    if (!services_.begin_work()) {
        return allowance == nullptr ? void() : throw Refusal{503, "the server is stopping"};
    }
    if (allowance != nullptr) {
        ++allowance->waiting;
    }
    was_used_ = was_used_ || job.needs_match;
    jobs_.push_back(std::move(job));
    if (jobs_.size() == 1) {
        job_ = &jobs_.front();
        services_.workers.post([self = shared_from_this()] { self->run_next(); });
    }
}

void Room::run_next() {
    try {
        if ((job_->needs_match && !prepare()) || job_->run()) {
            return;
        }
    } catch (const Refusal& refusal) {
        return fail_job(Reply::error(refusal.status, refusal.what()));
    } catch (const StoreFailure& failure) {
        drop();
        services_.try_later(record_->id);
        const Refusal refusal = services_.cannot_read(record_->id, failure);
        return fail_job(Reply::error(refusal.status, refusal.what()));
    } catch (...) {
        warner()(exception_text());
        drop();
        return fail_job(Reply::error(
            500,
            "the rules of this match have failed, and nothing has changed: see the server's log"));
    }
    end_job();
}

/// False if a commit must come first. The job is then started again.
bool Room::prepare() {
    std::optional<Commit> commit;
    if (!match_) {
        try {
            match_ = std::make_unique<HostedMatch>(record_, *services_.editions(), services_.store,
                                                   warner(), commit);
        } catch (const StoreFailure&) {
            throw;
        } catch (const Error& error) {
            services_.set_aside(record_->id, error.what());
            throw Refusal{409,
                          "match " + record_->id +
                              " cannot be resumed, and is set aside: the server's log says why"};
        }
        ++services_.in_memory;
    }
    // Deadlines may fall faster than they can be passed.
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

void Room::store(Commit commit, std::function<void()> then) {
    const auto done = [this, self = shared_from_this(), news = news_of(commit),
                       due = match_->standing().due,
                       then = std::move(then)](const std::string& error) {
        if (!error.empty()) {
            warner()("cannot be stored: " + error);
            drop();
            services_.alarms.set(record_->id, wall_clock() + milliseconds_to_retry);
            return fail_job(Reply::error(
                507, "the server cannot write to its disk: send the same action again later"));
        }
        then ? then() : void();
        for (const auto& [subscriber, message] : news) {
            if (const auto listener = subscriber.listener.lock()) {
                listener->send(message);
            }
        }
        if (due) {
            services_.alarms.set(record_->id, *due);
        }
        then ? end_job() : services_.workers.post([self] { self->run_next(); });
    };
    services_.store.commit(std::move(commit), done);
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
            --allowances_[*ended.front().viewer].waiting;
        }
        if (!jobs_.empty()) {
            job_ = &jobs_.front();
            services_.workers.post([self = shared_from_this()] { self->run_next(); });
        }
    }
    ended.clear();
    services_.end_work();
}

void Room::drop() {
    services_.in_memory -= match_ ? 1U : 0U;
    match_.reset();
}

HostedMatch::Warn Room::warner() const {
    return
        [this](const std::string& text) { services_.warn("match " + record_->id + ": " + text); };
}

void Room::refresh() {
    post({.run = [this] { return drop(), false; }, .needs_match = false});
    advance();
}

bool Room::rest_if_idle() {
    std::unique_lock lock{mutex_};
    if (std::exchange(was_used_, false) || !jobs_.empty()) {
        return false;
    }
    drop();
    return true;
}

}  // namespace takt::detail
