#pragma once

#include "server/match/text_cache.hpp"
#include "server/match/views.hpp"
#include "server/network/listener.hpp"

namespace takt::frontend {

/// What a client asks of a stream.
struct StreamOptions {
    std::int64_t since = 0;              ///< The tick after which it wants the events.
    std::optional<std::int64_t> chat{};  ///< How many chat messages it has. By default, all so far.
    NumberFormat numbers = NumberFormat::plain;
    bool wants_patches = false;
    bool wants_display = false;
};

/// The streams of one match. Each has a place in the match's log, and is sent whatever lies beyond
/// it. So catching up, a move made here and a move made on another server are all one case.
class Subscribers {
public:
    /// The match as it stands.
    struct Source {
        Services& services;
        const MatchLog& log;
        const HostedMatch* match;           ///< Null if it is not loaded.
        std::span<const LogEntry> at_hand;  ///< Entries that need not be read from the store.
        TextCache& texts;
    };

    /// Called once a stream has taken one page of its past, and should be given to `resume`.
    using OnDrained = std::function<void(const Listener*)>;

    [[nodiscard]] bool empty() const { return all_.empty(); }

    void add(const std::shared_ptr<Listener>& listener, std::shared_ptr<const Caller> caller,
             StreamOptions options, const MatchLog& log);
    void resume(const Listener* listener);

    /// Works out what each stream lacks. Returns false if that needs the match to be loaded. A
    /// stream whose messages cannot be made is told so, and this does not throw.
    bool gather(const Source& source);

    /// Sends what was gathered. Does not throw.
    void send(const OnDrained& on_drained);

    void close_all(const Reply& error);

    /// Lets go of the worlds that patches start from. Each stream's next view is then whole.
    void drop_patch_bases();

private:
    /// A view is the same while these are: the tick, the rules, the record's revision and the
    /// pauses.
    using ViewKey = std::array<std::int64_t, 4>;

    struct Subscriber {
        std::weak_ptr<Listener> listener;
        std::shared_ptr<const Caller> caller;
        StreamOptions options;  ///< `since` and `chat` advance with what is sent.
        std::optional<ViewKey> shown{};
        std::int64_t shown_version = 0;
        std::size_t viewer = spectator;
        std::shared_ptr<const PatchBase> base{};

        enum class Pace : std::uint8_t { live, must_drain, draining };
        Pace pace = Pace::live;
        std::vector<SharedText> unsent{};
        std::optional<Reply> last_error{};
    };

    static bool gather_past(const Source& source, Subscriber& subscriber);
    static void gather_view(const Source& source, Subscriber& subscriber, Views& views);

    std::vector<Subscriber> all_;
    std::int64_t gathered_pauses_ = 0;
    std::int64_t gathered_version_ = 0;  ///< 0 if a stream may be behind even without a commit.
};

}  // namespace takt::frontend
