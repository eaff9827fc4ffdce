// The requests that clients make of a room.

#include "server/memory.hpp"
#include "server/room.hpp"

namespace takt::frontend {

using TextForm = TextCache::Key::Form;

void Room::view(std::size_t viewer, NumberFormat numbers, ReplyCallback answer) {
    const auto run = [this, viewer, numbers] {
        const auto make = [&] { return view_document(*record_, match_->match(), viewer); };
        job_->answer({200, texts_.find_or_make({TextForm::view, viewer, numbers}, make)});
        return false;
    };
    post({run, std::move(answer), viewer});
}

void Room::act(std::size_t viewer, ActionRequest request, ReplyCallback answer) {
    if (viewer == spectator) {
        throw HttpError{401, "an action needs a seat's token"};
    }
    const auto run = [this, viewer, request = std::move(request)] {
        if (const std::int64_t entry = match_->entry_for(viewer, request.id())) {
            ++services_.repeated;
            job_->answer({200, services_.store.entry(entry).receipt});
            return false;
        }
        Commit commit = match_->act(viewer, request, warner());
        const Reply reply{200, commit.entries.back().receipt};
        ++(commit.is_accepted ? services_.accepted : services_.rejected);
        if (!commit.status && request.id().empty()) {
            job_->answer(reply);
            return false;
        }
        store(std::move(commit), [this, reply] { job_->answer(reply); });
        return true;
    };
    post({run, std::move(answer), viewer});
}

// A replay needs no rules, so a finished match's replay is available even if its model is gone.
void Room::replay(std::size_t viewer, std::optional<std::int64_t> part, ReplyCallback answer) {
    const auto run = [this, part] {
        const MatchStatus status = services_.store.status_and_world(record_->number).first;
        if (!status.over) {
            throw HttpError{409, "the match is not over, and its replay would show its secrets"};
        }
        if (part && (*part < 1 || *part > status.part)) {
            throw HttpError{404, "the replay has parts 1 to " + std::to_string(status.part)};
        }
        const TextCache::Key key{.form = TextForm::replay, .number = part.value_or(status.part)};
        const auto make = [&] { return services_.store.replay(record_->number, key.number); };
        job_->answer({200, texts_.find_or_make(key, make), "application/octet-stream"});
        return false;
    };
    post({run, std::move(answer), viewer, false});
}

void Room::subscribe(std::size_t viewer, NumberFormat numbers, std::int64_t since,
                     const std::shared_ptr<Listener>& listener) {
    catch_up({viewer, numbers, listener}, since, true);
}

// Sends past events one page at a time, as fast as the client reads them.
void Room::catch_up(const Subscriber& subscriber, std::int64_t since, bool is_first) {
    const auto run = [this, subscriber, since] {
        constexpr std::size_t page = 64;
        const std::shared_ptr<Listener> listener = subscriber.listener.lock();
        if (!listener) {
            return false;
        }
        std::size_t count = 0;
        std::size_t bytes = 0;
        for (const HostedMatch::EventEntry& past : match_->event_entries_after(since)) {
            const SharedText message = texts_.find_or_make(
                {TextForm::events_message, subscriber.viewer, subscriber.numbers, past.entry}, [&] {
                    return events_message(services_.store.entry(past.entry), subscriber.viewer);
                });
            bytes += message->size();
            message->empty() ? void() : listener->send(message);
            if (bytes > services_.options.send_queue / 4 || ++count == page) {
                listener->when_drained([self = shared_from_this(), subscriber, past] {
                    self->catch_up(subscriber, past.tick, false);
                });
                return false;
            }
        }
        listener->send(view_message(subscriber));
        std::erase_if(subscribers_, [](const Subscriber& each) { return each.listener.expired(); });
        subscribers_.push_back(subscriber);
        return false;
    };
    const auto fail = [subscriber](const Reply& reply) {
        if (const std::shared_ptr<Listener> listener = subscriber.listener.lock()) {
            listener->close_with(
                retry_until_allocated([&] { return shared_text(error_message(reply, {})); }));
        }
    };
    post({run, fail, is_first ? std::optional{subscriber.viewer} : std::nullopt});
}

// A failure becomes an error message, so that an action's outcome never depends on subscribers.
SharedText Room::view_message(const Subscriber& subscriber) {
    const auto make = [&] {
        try {
            return as_message("view", view_document(*record_, match_->match(), subscriber.viewer));
        } catch (...) {
            const Reply reply = services_.reply_to_failure(
                "match " + record_->id,
                {500, "the rules have failed to make this view: see the server's log"});
            return error_message(reply, {});
        }
    };
    return texts_.find_or_make({TextForm::view_message, subscriber.viewer, subscriber.numbers},
                               make);
}

Room::Notifications Room::notifications_for(const Commit& commit) {
    std::erase_if(subscribers_, [](const Subscriber& each) { return each.listener.expired(); });
    Notifications news;
    const LogEntry& entry = commit.entries.back();
    for (std::size_t i = 0; commit.status && i != subscribers_.size(); ++i) {
        const Subscriber& each = subscribers_[i];
        if (!entry.events.empty()) {
            SharedText events = texts_.find_or_make(
                {TextForm::events_message, each.viewer, each.numbers, entry.number},
                [&] { return events_message(entry, each.viewer); });
            events->empty() ? void() : void(news.emplace_back(each.listener, std::move(events)));
        }
        news.emplace_back(each.listener, view_message(each));
    }
    return news;
}

}  // namespace takt::frontend
