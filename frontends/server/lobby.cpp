#include "server/lobby.hpp"

#include "server/creation.hpp"
#include "server/memory.hpp"
#include "server/tokens.hpp"

namespace takt::frontend {
namespace {

/// The name of the alarm that evicts idle rooms. All other alarms are named by match id.
const std::string sweep_alarm = "sweep";

/// Sweeps run every half idle period, because a room is evicted by the second after its last use.
std::int64_t next_sweep(const ServerOptions& options) {
    return wall_clock() + std::chrono::milliseconds{options.idle}.count() / 2;
}

}  // namespace

Lobby::Lobby(const std::vector<Model>& models, const ServerOptions& options)
    : services_{options, models, [this](const std::string& name) { on_alarm(name); }} {
    wake_unfinished();
}

// A match stored under other rules is loaded now, so that a failure to load is logged at once.
void Lobby::wake_unfinished() {
    const std::shared_ptr<ServedModels> served = services_.served();
    for (const MatchStore::Unfinished& match : services_.store.unfinished()) {
        const std::shared_ptr<const RulesVersion> version = served->find(match.model);
        if (const auto due =
                version && stored_digest(*version) == match.rules ? match.due : wall_clock()) {
            services_.alarms.set(match.id, *due);
        }
    }
}

void Lobby::reload(const std::vector<Model>& models) {
    services_.replace_served(std::make_shared<ServedModels>(models));
    {
        const std::lock_guard lock{mutex_};
        for (const auto& [id, room] : rooms_) {
            room->refresh();
        }
    }
    wake_unfinished();
}

void Lobby::create(const std::string& token, std::string body, ReplyCallback answer) {
    const ServerOptions& options = services_.options;
    if (!options.admin_token.empty() &&
        hash_of_token(token) != hash_of_token(options.admin_token)) {
        throw HttpError{401, "creating a match needs the admin token"};
    }
    if (const std::lock_guard lock{mutex_}; !creations_.allows(options.create_rate)) {
        throw HttpError{429, "over the limit of " + std::to_string(options.create_rate) +
                                 " new matches a second"};
    }
    const ReplyCallback finish = [this, answer = std::move(answer)](const Reply& reply) {
        answer(reply);
        services_.end_work();
    };
    std::function<void()> job = [this, body = std::move(body), finish] {
        try {
            set_up(body, finish);
        } catch (...) {
            finish(retry_until_allocated([&] {
                return services_.reply_to_failure(
                    "a match cannot be set up",
                    {500, "the match cannot be set up: see the server's log"});
            }));
        }
    };
    if (!services_.begin_work()) {
        throw HttpError{503, "the server is stopping"};
    }
    services_.workers.post(std::move(job));
}

void Lobby::set_up(const std::string& body, const ReplyCallback& answer) {
    const std::shared_ptr<ServedModels> served = services_.served();
    NewMatch made = set_up_match(*served, body, services_.options.max_match);
    made.record.number = services_.store.new_number();
    const auto record = std::make_shared<const MatchRecord>(std::move(made.record));
    Commit opening;
    auto match =
        std::make_unique<HostedMatch>(record, made.version, made.world, services_.store, opening);
    const std::optional<std::int64_t> due = match->status().due;
    const auto room = std::make_shared<Room>(services_, record, std::move(match));
    const Reply reply{200, std::move(made.reply)};
    services_.store.commit(std::move(opening), [=, this](const std::exception_ptr& failure) {
        if (failure) {
            return answer(retry_until_allocated([&] {
                return services_.reply_to_failed_commit(failure, "a new match cannot be stored");
            }));
        }
        retry_until_allocated([&] { admit(record->id, room); });
        if (served != services_.served()) {
            room->refresh();
        }
        if (due) {
            services_.alarms.set(record->id, *due);
        }
        ++services_.created;
        answer(reply);
    });
}

std::shared_ptr<Room> Lobby::room(const std::string& id) {
    if (const std::lock_guard lock{mutex_}; rooms_.contains(id)) {
        return rooms_.at(id);
    }
    std::shared_ptr<const MatchRecord> record;
    try {
        record = services_.store.find(id);
    } catch (const StoreFailure& failure) {
        throw services_.cannot_read(id, failure);
    }
    if (!record) {
        throw HttpError{404, "there is no match " + in_quotes(id)};
    }
    return admit(id, std::make_shared<Room>(services_, std::move(record)));
}

std::shared_ptr<Room> Lobby::admit(const std::string& id, std::shared_ptr<Room> room) {
    const std::lock_guard lock{mutex_};
    if (rooms_.empty()) {
        services_.alarms.set(sweep_alarm, next_sweep(services_.options));
    }
    return rooms_.emplace(id, std::move(room)).first->second;
}

void Lobby::on_alarm(const std::string& name) {
    try {
        name == sweep_alarm ? sweep() : room(name)->advance();
    } catch (const HttpError& refusal) {
        if (refusal.status == 503) {
            services_.try_later(name);
        }
    } catch (const std::bad_alloc&) {
        services_.try_later(name);
    } catch (...) {
        retry_until_allocated([&] { services_.warn("match " + name + ": " + failure_text()); });
    }
}

void Lobby::sweep() {
    const std::lock_guard lock{mutex_};
    erase_if(rooms_, [](const auto& entry) {
        return entry.second->evict_if_idle() && entry.second.use_count() == 1;
    });
    if (!rooms_.empty()) {
        services_.alarms.set(sweep_alarm, next_sweep(services_.options));
    }
}

}  // namespace takt::frontend
