// Keeps a room in step with the database: it loads the match, follows what other servers store, and
// stores a job's commit.

#include "server/match/room.hpp"
#include "server/memory.hpp"

namespace takt::frontend {
namespace {

constexpr std::int64_t milliseconds_to_catch_up = 1000;
constexpr std::int64_t milliseconds_to_keep_trying = 10'000;

}  // namespace

void Room::open_with(std::unique_ptr<HostedMatch> match, const Commit& opening) {
    contents_.log.emplace().apply(opening);
    contents_.match = std::move(match);
    note_record();
}

/// Brings the room up to date as far as the job needs, and runs the job.
Room::Step Room::decide() {
    const Job& job = current_->job;
    if (job.needs == Job::Needs::nothing) {
        return job.run(contents_);
    }
    if (const bool has_changed = has_changed_elsewhere_.exchange(false) || !contents_.log;
        has_changed || !job.is_optimistic) {
        catch_up(has_changed);
    }
    for (;;) {
        try {
            std::optional<Commit> first =
                job.needs == Job::Needs::match ? prepare_match() : std::nullopt;
            Step step =
                first ? Step{.commit = std::move(first), .repeats = true} : job.run(contents_);
            if (step.commit || !catch_up(false)) {
                return step;
            }
        } catch (const HttpError&) {
            if (!contents_.log || !catch_up(false)) {
                throw;
            }
        }
    }
}

/// Reads what other servers have stored. Returns false if the log was up to date.
bool Room::catch_up(bool has_changed) {
    MatchStore& store = services_.store;
    const bool was_current =
        std::exchange(current_->is_current, true) || !store.backend->is_shared();
    if (!has_changed && (was_current || store.version_of(contents_.record().number) ==
                                            contents_.stored().version())) {
        return false;
    }
    try {
        std::optional<StoredMatch> stored = store.find(id_);
        if (!stored) {
            close_for_good();
            throw HttpError{404, "there is no match " + in_quotes(id_)};
        }
        contents_.texts.clear();
        (contents_.log ? *contents_.log : contents_.log.emplace())
            .catch_up(std::move(*stored), store);
    } catch (const HttpError&) {
        throw;
    } catch (const StoreFailure&) {
        throw;
    } catch (const Error& damage) {
        drop();
        throw services_.set_aside(id_, damage.what());
    }
    note_record();
    if (contents_.match) {
        try {
            contents_.match->follow(*contents_.log);
            contents_.log->release_world();
        } catch (const Error&) {
            contents_.match.reset();  // Loading it will give the reason.
        }
    }
    return true;
}

/// Loads the match. Returns a commit that must come before the job: a change of rules, or a
/// deadline.
std::optional<Commit> Room::prepare_match() {
    std::optional<Commit> commit;
    if (contents_.match && contents_.match->is_from_another_program()) {
        contents_.match.reset();
    }
    if (!contents_.match) {
        contents_.stored().world().empty() ? void(catch_up(true)) : void();
        try {
            contents_.match = std::make_unique<HostedMatch>(services_, contents_.stored(), commit);
        } catch (const StoreFailure&) {
            throw;
        } catch (const Error& error) {
            throw services_.set_aside(id_, error.what());
        }
        contents_.log.value().release_world();
        current_->is_upgrading = commit.has_value();
    }
    // Catching up is time-limited, because deadlines may come due faster than their ticks run.
    const std::optional<std::int64_t> deadline = contents_.match->deadline();
    if (commit || !deadline) {
        return commit;
    }
    const std::int64_t now = services_.store.clock.now();
    const std::int64_t began = current_->began.emplace(current_->began.value_or(now));
    if (*deadline <= began && now - began < milliseconds_to_catch_up) {
        commit = contents_.match->pass_deadline();
    }
    return commit;
}

void Room::store(Step step) {
    storing_ = std::make_unique<Step>(std::move(step));
    Commit& commit = storing_->commit.value();
    services_.store.writer.place(commit, contents_.stored().version(), contents_.stored().last());
    services_.store.writer.add(commit, [this, self = shared_from_this()](
                                           const std::exception_ptr& failure) {
        if (!failure) {
            // Views run the game's rules, so they are not made on the writer's thread.
            return contents_.subscribers.empty() ? after_commit() : run_soon(&Room::after_commit);
        }
        storing_.reset();
        if (services_.store.writer.is_conflict(failure)) {
            return run_soon(&Room::after_conflict);
        }
        drop();
        services_.try_later(id_);
        fail_job(retry_until_allocated([&] {
            return services_.reply_to_failed_commit(failure, "match " + id_ + ": cannot be stored");
        }));
    });
}

void Room::after_commit() {
    const std::unique_ptr<Step> step = std::move(storing_);
    const Commit commit = std::move(step->commit).value_or(Commit{});
    current_->is_current = true;
    current_->first_clash.reset();
    current_->is_upgrading = false;
    contents_.texts.clear();
    try {
        if (commit.kind == Commit::Kind::removes) {
            close_for_good();
        } else {
            contents_.log.value().apply(commit);
        }
    } catch (const std::exception&) {
        drop();
        services_.try_later(id_);
    }
    if (commit.revises && contents_.log) {
        note_record();
        contents_.match ? contents_.match->adopt(commit.match) : void();
    }
    if (commit.status && commit.status->due) {
        services_.wake_at(id_, *commit.status->due);
    }
    conclude(std::move(*step), commit.entries);
}

// The other server may still be writing, or be paused while it holds the match's row.
void Room::after_conflict() {
    const std::int64_t now = wall_clock();
    const std::int64_t waited =
        now - current_->first_clash.emplace(current_->first_clash.value_or(now));
    if (std::exchange(current_->is_upgrading, false)) {
        contents_.match.reset();
    }
    has_changed_elsewhere_ = true;
    if (waited > milliseconds_to_keep_trying) {
        services_.try_later(id_);
        return fail_job(retry_until_allocated([] {
            return Reply::error(503,
                                "other servers keep this match busy: send the same request again");
        }));
    }
    std::this_thread::sleep_for(std::chrono::milliseconds{std::min<std::int64_t>(waited / 8, 50)});
    run_job();
}

void Room::close_for_good() {
    drop();
    contents_.subscribers.close_all(Reply::error(404, "the match has been deleted"));
    on_absent_(id_);
}

void Room::note_record() {
    const std::lock_guard lock{mutex_};
    known_record_ = contents_.stored().record();
}

void Room::drop() {
    contents_.log.reset();
    contents_.match.reset();
    contents_.texts.clear();
}

}  // namespace takt::frontend
