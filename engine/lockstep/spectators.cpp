#include "lockstep/spectators.hpp"

#include <algorithm>

namespace takt::detail {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t max_spectators = 256;
constexpr std::size_t max_ticks_kept = 10'000;
constexpr std::size_t ticks_in_a_feed = 64;
constexpr std::uint64_t pieces_under_way = 16;

}  // namespace

void Spectators::hear(const SpectatorRequest& request, const Simulation& confirmed, Duration now) {
    if (watchers_.size() == max_spectators && !watchers_.contains(request.spectator)) {
        return;
    }
    Watcher& watcher = watchers_.try_emplace(request.spectator, Watcher{request}).first->second;
    const auto progress = [](const SpectatorRequest& each) {
        return std::tie(each.attempt, each.next_tick, each.save_tick, each.next_piece);
    };
    // A request that is behind came late or, if only such have come for a second, from a restart.
    if (progress(request) < progress(watcher.request) && now - watcher.heard_at <= 1s) {
        return;
    }
    watcher.request = request;
    watcher.heard_at = now;
    const std::uint64_t tick = confirmed.world().tick();
    const auto can_go_on_from = [&](std::uint64_t next) {
        return next == tick + 1 || ticks_.contains(next);
    };
    if (can_go_on_from(watcher.request.next_tick)) {
        watcher.save.reset();
    } else if (!watcher.save || !can_go_on_from(watcher.save_tick + 1)) {
        const auto twin = std::ranges::find_if(watchers_, [&](const auto& other) {
            return other.second.save && other.second.save_tick == tick;
        });
        watcher.save = twin != watchers_.end()
                           ? twin->second.save
                           : std::make_shared<const std::string>(confirmed.save());
        watcher.save_tick = tick;
    }
}

void Spectators::add_tick(std::uint64_t tick, WatchedTick watched) {
    ticks_.emplace(tick, std::move(watched));
    std::uint64_t needed = tick;
    for (const auto& [number, watcher] : watchers_) {
        needed = std::min(needed, watcher.needed());
    }
    while (ticks_.begin()->first < needed || ticks_.size() > max_ticks_kept) {
        ticks_.erase(ticks_.begin());
    }
}

void Spectators::next_frame(Duration now) {
    ++frames_;
    std::erase_if(watchers_, [&](const auto& entry) { return now - entry.second.heard_at > 10s; });
    watchers_.empty() ? ticks_.clear() : void();
}

std::vector<SpectatorFeed> Spectators::feeds(std::uint64_t confirmed_tick) const {
    std::vector<SpectatorFeed> all;
    for (const auto& [number, watcher] : watchers_) {
        SpectatorFeed& feed =
            all.emplace_back(SpectatorFeed{0, number, watcher.request.attempt, confirmed_tick});
        if (watcher.save) {
            feed.pieces = (watcher.save->size() + save_piece_size - 1) / save_piece_size;
            const std::uint64_t first = watcher.request.save_tick == watcher.save_tick
                                            ? std::min(watcher.request.next_piece, feed.pieces - 1)
                                            : 0;
            feed.tick = watcher.save_tick;
            feed.piece = first + frames_ % std::min(pieces_under_way, feed.pieces - first);
            feed.bytes = watcher.save->substr(
                static_cast<std::size_t>(feed.piece) * save_piece_size, save_piece_size);
            continue;
        }
        feed.tick = watcher.request.next_tick;
        std::size_t bytes = 0;
        for (auto next = ticks_.find(feed.tick);
             next != ticks_.end() && feed.ticks.size() != ticks_in_a_feed &&
             bytes < save_piece_size;
             ++next) {
            bytes += feed.ticks.emplace_back(next->second).actions.size();
        }
    }
    return all;
}

}  // namespace takt::detail
