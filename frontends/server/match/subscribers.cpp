#include "server/match/subscribers.hpp"

#include "server/memory.hpp"

namespace takt::frontend {

using TextForm = TextCache::Key::Form;

void Subscribers::add(const std::shared_ptr<Listener>& listener,
                      std::shared_ptr<const Caller> caller, StreamOptions options,
                      const MatchLog& log) {
    options.since = std::min(options.since, log.tick());
    options.chat = std::min(options.chat.value_or(INT64_MAX), log.chat_count());
    all_.push_back({listener, std::move(caller), options});
    gathered_version_ = 0;
}

void Subscribers::resume(const Listener* listener) {
    for (Subscriber& each : all_) {
        each.pace = each.listener.lock().get() == listener ? Subscriber::Pace::live : each.pace;
    }
    gathered_version_ = 0;
}

bool Subscribers::gather(const Source& source) {
    const std::int64_t paused = source.services.store.clock.paused();
    const bool has_paused = std::exchange(gathered_pauses_, paused) != paused;
    has_paused ? source.texts.clear() : void();
    if (std::exchange(gathered_version_, source.log.version()) == source.log.version() &&
        !has_paused) {
        return true;
    }
    const MatchRecord& record = *source.log.record();
    const ViewKey key{source.log.tick(), source.log.status().rules, record.revision, paused};
    std::optional<Views> views;
    for (Subscriber& each : all_) {
        if (each.pace != Subscriber::Pace::live || each.listener.expired()) {
            continue;
        }
        try {
            const std::size_t viewer = viewer_of(record, *each.caller);
            each.base =
                std::exchange(each.viewer, viewer) == viewer ? std::move(each.base) : nullptr;
            if (!gather_past(source, each) || each.shown == key) {
                continue;
            }
            if (source.match == nullptr) {
                gathered_version_ = 0;
                continue;
            }
            gather_view(source, each,
                        views ? *views : views.emplace(*source.match, source.services.store.clock));
            each.shown = key;
            each.shown_version = source.log.version();
        } catch (...) {
            each.last_error = retry_until_allocated([&] {
                return source.services.reply_to_failure("match " + record.id,
                                                        {500, "see the server's log"});
            });
        }
    }
    return gathered_version_ != 0;
}

/// Gathers the events and chat messages that a stream lacks. Returns false if it has stopped after
/// a page of them, so that the past goes out as fast as the client reads it.
bool Subscribers::gather_past(const Source& source, Subscriber& subscriber) {
    constexpr std::size_t page = 64;
    std::size_t count = 0;
    std::size_t bytes = 0;
    const auto add = [&](TextForm form, std::int64_t number) {
        if (count++ == page || bytes > source.services.options.send_queue / 4) {
            subscriber.pace = Subscriber::Pace::must_drain;
            return false;
        }
        const auto message_of = [&](const LogEntry& entry) {
            return form == TextForm::chat_message
                       ? as_message("chat", entry.chat)
                       : events_message(entry, subscriber.viewer, subscriber.options.wants_display);
        };
        SharedText message = source.texts.find_or_make(
            {form, subscriber.viewer, subscriber.options.numbers, number,
             subscriber.options.wants_display},
            [&] {
                const auto found = std::ranges::find(source.at_hand, number, &LogEntry::number);
                return found != source.at_hand.end() ? message_of(*found)
                                                     : message_of(source.services.store.entry(
                                                           source.log.record()->number, number));
            });
        bytes += message->size();
        message->empty() ? void() : subscriber.unsent.push_back(std::move(message));
        return true;
    };
    for (const MatchLog::EventEntry& past :
         source.log.event_entries_after(subscriber.options.since)) {
        if (!add(TextForm::events_message, past.entry)) {
            return false;
        }
        subscriber.options.since = past.tick;
    }
    for (const std::int64_t entry :
         source.log.chat_entries_after(subscriber.options.chat.value_or(0))) {
        if (!add(TextForm::chat_message, entry)) {
            return false;
        }
        subscriber.options.chat = subscriber.options.chat.value_or(0) + 1;
    }
    return true;
}

// A view that fails becomes an error message, and the stream goes on with the next tick.
void Subscribers::gather_view(const Source& source, Subscriber& subscriber, Views& views) {
    const std::size_t viewer = subscriber.viewer;
    const NumberFormat numbers = subscriber.options.numbers;
    const std::shared_ptr<const PatchBase> from = std::exchange(subscriber.base, nullptr);
    const ViewRequest wanted{viewer, subscriber.options.wants_display};
    SharedText message;
    try {
        message =
            from && views.can_patch(*from, viewer)
                ? source.texts.find_or_make({TextForm::patch_message, viewer, numbers,
                                             subscriber.shown_version, wanted.has_display},
                                            [&] { return views.patch_message(*from, wanted); })
                : source.texts.find_or_make(
                      {TextForm::view_message, viewer, numbers, 0, wanted.has_display},
                      [&] { return views.whole(wanted, true); });
        subscriber.base = subscriber.options.wants_patches ? views.base(wanted) : nullptr;
    } catch (...) {
        const Reply reply = source.services.reply_to_failure(
            "match " + source.log.record()->id,
            {500, "the rules have failed to make this view: see the server's log"});
        message = shared_text(error_message(reply, {}));
    }
    subscriber.unsent.push_back(std::move(message));
}

void Subscribers::send(const OnDrained& on_drained) {
    for (Subscriber& each : all_) {
        const std::shared_ptr<Listener> listener = each.listener.lock();
        for (std::size_t i = 0; listener && i != each.unsent.size(); ++i) {
            listener->send(std::move(each.unsent[i]));
        }
        each.unsent.clear();
        if (listener && each.last_error) {
            listener->close_with(*each.last_error);
        } else if (listener && each.pace == Subscriber::Pace::must_drain) {
            each.pace = Subscriber::Pace::draining;
            retry_until_allocated([&] {
                listener->when_drained([on_drained, key = listener.get()] { on_drained(key); });
            });
        }
    }
    std::erase_if(
        all_, [](const Subscriber& each) { return each.last_error || each.listener.expired(); });
}

void Subscribers::close_all(const Reply& error) {
    for (Subscriber& each : all_) {
        each.last_error = error;
    }
    send({});
}

void Subscribers::drop_patch_bases() {
    for (Subscriber& each : all_) {
        each.base = nullptr;
    }
}

}  // namespace takt::frontend
