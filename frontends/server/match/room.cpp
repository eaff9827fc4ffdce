// A room's queue of jobs.

#include "server/match/room.hpp"

#include "server/memory.hpp"

namespace takt::frontend {
namespace {

constexpr std::uint32_t most_waiting = 1000;

// The quotas of viewers come first.
constexpr std::size_t quota_of_hosts = spectator + 1;
constexpr std::size_t quota_of_strangers = spectator + 2;

}  // namespace

Room::Room(Services& services, std::string id, std::function<void(const std::string&)> on_absent)
    : services_{services}, id_{std::move(id)}, on_absent_{std::move(on_absent)} {}

std::size_t Room::quota_of(const Caller& caller) const {
    const std::optional<MatchRole> role =
        known_record_ ? find_role(*known_record_, caller) : std::nullopt;
    return !role                                                              ? quota_of_strangers
           : role->viewer == spectator && (role->is_owner || caller.is_admin) ? quota_of_hosts
                                                                              : role->viewer;
}

// If this function throws, the job has not been queued.
void Room::post(Job job) {
    std::list<Queued> place;
    Queued& added = place.emplace_back(Queued{std::move(job)});
    const std::lock_guard lock{mutex_};
    Quota* quota =
        added.job.caller ? &quotas_[added.quota.emplace(quota_of(*added.job.caller))] : nullptr;
    if (quota != nullptr && quota->waiting == most_waiting) {
        throw HttpError{429, "1,000 requests are waiting already"};
    }
    if (quota != nullptr && !quota->rate.allows(services_.options.rate)) {
        throw HttpError{429, "over the limit of " + std::to_string(services_.options.rate) +
                                 " requests a second"};
    }
    if (!services_.begin_work()) {
        return added.job.answer ? throw HttpError{503, "the server is stopping"} : void();
    }
    if (quota != nullptr) {
        ++quota->waiting;
    }
    was_used_ = was_used_ || added.job.needs != Job::Needs::nothing;
    jobs_.splice(jobs_.end(), place);
    if (jobs_.size() == 1) {
        current_ = &jobs_.front();
        run_soon(&Room::run_job);
    }
}

void Room::run_soon(void (Room::*work)()) {
    retry_until_allocated(
        [&] { services_.workers.post([self = shared_from_this(), work] { (*self.*work)(); }); });
}

void Room::run_job() {
    try {
        Step step = decide();
        step.commit ? store(std::move(step)) : conclude(std::move(step), {});
    } catch (...) {
        fail_job(retry_until_allocated([&] { return recover(); }));
    }
}

// The streams' messages are made before the reply is sent, so that a player's receipt, events and
// view leave together. This function does not throw.
void Room::conclude(Step step, std::span<const LogEntry> at_hand) {
    Subscribers& subscribers = contents_.subscribers;
    const bool has_audience =
        current_->job.needs != Job::Needs::nothing && contents_.log && !subscribers.empty();
    const bool is_loaded_enough =
        !has_audience || subscribers.gather({services_, *contents_.log, contents_.match.get(),
                                             at_hand, contents_.texts});
    if (step.counter != nullptr) {
        ++*step.counter;
    }
    if (step.reply && current_->job.answer) {
        current_->job.answer(*step.reply);
    }
    if (has_audience) {
        subscribers.send([this](const Listener* listener) {
            const auto resume = [listener](Contents& contents) {
                return contents.subscribers.resume(listener), Step{};
            };
            retry_until_allocated([&] { post({resume, Job::Needs::nothing}); });
            retry_until_allocated([&] { post({[](Contents&) { return Step{}; }}); });
        });
    }
    is_loaded_enough ? void() : advance();
    step.repeats ? run_soon(&Room::run_job) : end_job();
}

/// Recovers from the exception being handled, and returns the reply for the failed job.
Reply Room::recover() {
    try {
        throw;
    } catch (const HttpError& refusal) {
        return Reply::error(refusal);
    } catch (const StoreFailure&) {
        drop();
        services_.try_later(id_);
    } catch (const std::bad_alloc&) {
        drop();
        services_.try_later(id_);
    } catch (...) {
        drop();
    }
    return services_.reply_to_failure(
        "match " + id_,
        {500,
         "the rules of this match have failed, and nothing has changed: see the server's log"});
}

void Room::fail_job(const Reply& reply) {
    if (current_->job.answer) {
        current_->job.answer(reply);
    }
    end_job();
}

void Room::end_job() {
    std::list<Queued> ended;
    {
        const std::lock_guard lock{mutex_};
        ended.splice(ended.begin(), jobs_, jobs_.begin());
        if (const std::optional<std::size_t> quota = ended.front().quota) {
            --quotas_[*quota].waiting;
        }
        if (!jobs_.empty()) {
            current_ = &jobs_.front();
            run_soon(&Room::run_job);
        }
    }
    ended.clear();
    services_.end_work();
}

void Room::refresh() {
    retry_until_allocated([&] {
        post({[this](Contents&) { return drop(), Step{}; }, Job::Needs::nothing});
    });
    advance();
}

void Room::note_change() {
    has_changed_elsewhere_ = true;
    const auto pass_on = [this](Contents& contents) {
        if (!contents.subscribers.empty()) {
            retry_until_allocated([&] {
                post({[](Contents&) { return Step{}; }, Job::Needs::log});
            });
        }
        return Step{};
    };
    retry_until_allocated([&] { post({pass_on, Job::Needs::nothing}); });
}

bool Room::evict_if_idle() {
    const std::lock_guard lock{mutex_};
    if (std::exchange(was_used_, false) || !jobs_.empty()) {
        return false;
    }
    drop();
    contents_.subscribers.drop_patch_bases();
    return true;
}

bool Room::is_busy() {
    const std::lock_guard lock{mutex_};
    return !jobs_.empty();
}

}  // namespace takt::frontend
