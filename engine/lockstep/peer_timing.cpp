#include "lockstep/peer_timing.hpp"

#include <algorithm>

namespace takt::detail {
namespace {

template <class Sample>
void keep_latest(std::deque<Sample>& samples, Sample sample) {
    constexpr std::size_t most = 32;
    samples.push_back(sample);
    samples.size() > most ? samples.pop_front() : void();
}

}  // namespace

bool PeerTiming::hear(const Heard& message, std::uint64_t echo, Duration now) {
    if (message.sequence <= newest_.sequence) {
        if (const std::uint64_t age = newest_.sequence - message.sequence; age < arrived_.size()) {
            arrived_.set(static_cast<std::size_t>(age));
        }
        return false;
    }
    arrived_ <<= static_cast<std::size_t>(
        std::min<std::uint64_t>(message.sequence - newest_.sequence, arrived_.size()));
    arrived_.set(0);
    first_sequence_ = first_sequence_ == 0 ? message.sequence : first_sequence_;
    newest_ = message;
    heard_at_ = now;
    if (echo != 0) {
        const Duration sample = Stamp{stamp_of(now) - std::min(echo, stamp_of(now))};
        round_trip_ = round_trips_.empty() ? sample : round_trip_ + (sample - round_trip_) / 8;
        keep_latest(round_trips_, sample);
    }
    return true;
}

std::uint64_t PeerTiming::echo(Duration now) const {
    return newest_.sequence == 0 ? 0 : newest_.stamp + stamp_of(now) - stamp_of(heard_at_);
}

void PeerTiming::note_tick(std::uint64_t tick) {
    if (newest_.sequence != 0) {
        keep_latest(leads_, static_cast<std::int64_t>(tick - newest_.tick));
    }
}

// The last few messages may only be late, so they are not counted.
double PeerTiming::loss() const {
    constexpr std::size_t recent = 16;
    const auto known = static_cast<std::size_t>(
        std::min<std::uint64_t>(newest_.sequence - first_sequence_ + 1, arrived_.size()));
    std::size_t lost = 0;
    for (std::size_t age = recent; age < known; ++age) {
        lost += arrived_[age] ? 0U : 1U;
    }
    return lost == 0 ? 0 : static_cast<double>(lost) / static_cast<double>(known - recent);
}

// The present lead counts too, so that the result falls as soon as this peer starts to wait.
double PeerTiming::ticks_ahead(std::uint64_t tick, Duration step) const {
    if (round_trips_.empty() || leads_.empty()) {
        return 0;
    }
    const std::int64_t lead =
        std::min(std::ranges::min(leads_), static_cast<std::int64_t>(tick + 1 - newest_.tick));
    return static_cast<double>(lead) - static_cast<double>(std::ranges::min(round_trips_).count()) /
                                           2 / static_cast<double>(step.count());
}

}  // namespace takt::detail
