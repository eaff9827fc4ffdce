#include "server/lobby.hpp"

#include "server/match/creation.hpp"
#include "server/memory.hpp"

namespace takt::frontend {

Lobby::Lobby(const std::vector<Model>& models, const ServerOptions& options)
    : services_{options, models, [this](const std::string& name) { on_alarm(name); }} {
    start_chores();
}

void Lobby::reload(const std::vector<Model>& models) {
    services_.replace_served(std::make_shared<ServedModels>(models));
    {
        const std::lock_guard lock{mutex_};
        for (const auto& [id, room] : rooms_) {
            room->refresh();
        }
    }
    try {
        wake_unfinished();
    } catch (const StoreFailure& failure) {
        services_.warn(std::string{"each match will reload when it is next used: "} +
                       failure.what());
    }
}

bool Lobby::stop(std::chrono::seconds patience) {
    if (services_.drain(WorkerPool::Clock::now() + patience)) {
        return true;
    }
    std::vector<std::string> busy;
    const std::lock_guard lock{mutex_};
    for (const auto& [id, room] : rooms_) {
        room->is_busy() ? busy.push_back("match " + id) : void();
    }
    services_.warn("stopping, although a rule is still running for " +
                   (busy.empty() ? "a set-up or a bot" : join(busy)));
    return false;
}

void Lobby::count_creation() {
    if (const std::lock_guard lock{mutex_}; !creations_.allows(services_.options.create_rate)) {
        throw HttpError{429, "over the limit of " + std::to_string(services_.options.create_rate) +
                                 " new matches a second"};
    }
}

void Lobby::create(const Caller& caller, std::string body, const ReplyCallback& answer) {
    const ServerOptions& options = services_.options;
    caller.require(options.may_create.value_or(options.admin_token.empty() ? Admitted::anyone
                                                                           : Admitted::admin),
                   "creating a match");
    count_creation();
    run_on_worker([this, caller, body = std::move(body)](
                      const ReplyCallback& finish) { set_up(caller, body, finish); },
                  "a match cannot be set up", answer);
}

void Lobby::count_list(const Caller& caller) {
    const std::uint32_t rate = services_.options.rate;
    if (const std::lock_guard lock{mutex_};
        !lists_.at(caller.is_admin          ? 2
                   : caller.subject.empty() ? 0
                                            : 1)
             .allows(rate)) {
        throw HttpError{429, "over the limit of " + std::to_string(rate) + " lists a second"};
    }
}

void Lobby::answer_on_worker(const std::function<Reply()>& read, const ReplyCallback& answer) {
    run_on_worker([read](const ReplyCallback& finish) { finish(read()); }, "a list cannot be read",
                  answer);
}

/// `work` either throws, or sees to it that its callback is called.
void Lobby::run_on_worker(const std::function<void(const ReplyCallback&)>& work,
                          const char* failure, const ReplyCallback& answer) {
    const ReplyCallback finish = [this, answer](const Reply& reply) {
        answer(reply);
        services_.end_work();
    };
    std::function<void()> job = [this, work, failure, finish] {
        try {
            work(finish);
        } catch (...) {
            finish(retry_until_allocated([&] {
                return services_.reply_to_failure(
                    failure, {500, failure + std::string{": see the server's log"}});
            }));
        }
    };
    if (!services_.begin_work()) {
        throw HttpError{503, "the server is stopping"};
    }
    services_.workers.post(std::move(job));
}

void Lobby::set_up(const Caller& caller, const std::string& body, const ReplyCallback& answer) {
    const std::shared_ptr<ServedModels> served = services_.served();
    NewMatch made = set_up_match(services_, caller, body);
    const std::shared_ptr<const Commit> opening = made.opening;
    const std::shared_ptr<Room> room = new_room(opening->match->id);
    room->open_with(std::move(made.match), *opening);
    const Reply reply{200, std::move(made.reply)};
    services_.store.writer.add(*opening, [=, this](const std::exception_ptr& failure) {
        if (failure) {
            return answer(retry_until_allocated([&] {
                return services_.reply_to_failed_commit(failure, "a new match cannot be stored");
            }));
        }
        const std::string& id = opening->match->id;
        if (retry_until_allocated([&] { return admit(id, room); }) == room &&
            served != services_.served()) {
            room->refresh();
        }
        if (opening->status && opening->status->due) {
            services_.wake_at(id, *opening->status->due);
        }
        ++services_.created;
        answer(reply);
    });
}

std::shared_ptr<Room> Lobby::room(const std::string& id) {
    if (const std::lock_guard lock{mutex_}; rooms_.contains(id)) {
        return rooms_.at(id);
    }
    return admit(id, new_room(id));
}

std::shared_ptr<Room> Lobby::new_room(const std::string& id) {
    return std::make_shared<Room>(services_, id, [this](const std::string& absent) {
        const std::lock_guard lock{mutex_};
        rooms_.erase(absent);
    });
}

std::shared_ptr<Room> Lobby::admit(const std::string& id, std::shared_ptr<Room> room) {
    const std::lock_guard lock{mutex_};
    if (rooms_.empty()) {
        plan_sweep();
    }
    return rooms_.emplace(id, std::move(room)).first->second;
}

}  // namespace takt::frontend
