#include "lockstep/messages.hpp"
#include "simulation/simulation_state.hpp"

#include <takt/lockstep.hpp>

#include <deque>

namespace takt {

struct Spectator::State {
    void watch(std::uint32_t player) {
        request = {request.spectator, player, request.attempt + 1};
        ticks.clear();
        pieces.clear();
        unheard = 0;
    }

    // The host's last ticks may not be those that the others go on from, so a new host starts
    // afresh.
    void hear(const detail::Message& message) {
        constexpr std::uint32_t patience = 600;
        if (std::ranges::count(message.dropped, request.host) != 0 ||
            (message.sender != request.host && ++unheard > patience)) {
            watch(message.sender);
        }
    }

    void hear(detail::SpectatorFeed& feed) {
        if (feed.spectator != request.spectator || feed.sender != request.host ||
            feed.attempt != request.attempt) {
            return;
        }
        if (feed.pieces != 0 && feed.tick >= request.next_tick && feed.tick >= request.save_tick) {
            add_piece(feed);
        }
        for (std::size_t i = 0; i != feed.ticks.size() && request.next_tick != 0; ++i) {
            if (feed.tick + i == request.next_tick) {
                ticks.push_back(std::move(feed.ticks[i]));
                ++request.next_tick;
            }
        }
        unheard = 0;
        host_tick = std::max(host_tick, feed.confirmed_tick);
    }

    // A save that does not load throws before anything has changed.
    void add_piece(detail::SpectatorFeed& feed) {
        const bool is_same_save = request.save_tick == feed.tick;
        std::uint64_t lacking = 0;
        while (lacking == feed.piece || (is_same_save && pieces.contains(lacking))) {
            ++lacking;
        }
        if (lacking >= feed.pieces) {
            std::string save;
            for (std::uint64_t piece = 0; piece != feed.pieces; ++piece) {
                save += piece == feed.piece ? feed.bytes : pieces.at(piece);
            }
            sim.load(Archive::from_bytes(std::move(save), "the host's world"));
            request.next_tick = sim.world().tick() + 1;
            pieces.clear();
            ticks.clear();
            desync.reset();
        } else {
            is_same_save ? void() : pieces.clear();
            pieces.try_emplace(feed.piece, std::move(feed.bytes));
        }
        request.save_tick = feed.tick;
        request.next_piece = lacking;
    }

    Simulation sim;
    detail::MessageCodec codec;
    detail::SpectatorRequest request;
    std::deque<detail::WatchedTick> ticks{};  ///< Those that have come, and are yet to be run.
    std::map<std::uint64_t, std::string> pieces{};
    std::uint64_t host_tick = 0;
    std::uint32_t unheard = 0;  ///< The other players' messages since the host's last feed.
    std::optional<Desync> desync{};
};

Spectator::Spectator(Simulation sim, const SpectatorOptions& options) {
    if (options.host >= detail::max_players) {
        throw Error{"a spectator's host is a player, whose number is below 1,024"};
    }
    detail::MessageCodec codec{*detail::state_of(sim).plan, options.session};
    state_ = std::make_unique<State>(
        State{std::move(sim), std::move(codec), {options.spectator, options.host}});
}

Spectator::Spectator(Spectator&& other) noexcept = default;
Spectator& Spectator::operator=(Spectator&& other) noexcept = default;
Spectator::~Spectator() = default;

Spectator::State& Spectator::state() const {
    return state_ ? *state_ : throw Error{"this spectator has been moved from"};
}

std::string Spectator::message() const {
    return state().codec.encode(state().request);
}

void Spectator::receive(std::string_view message) {
    detail::Transmission heard = state().codec.decode(message);
    if (auto* feed = std::get_if<detail::SpectatorFeed>(&heard)) {
        state_->hear(*feed);
    } else if (const auto* between_players = std::get_if<detail::Message>(&heard)) {
        state_->hear(*between_players);
    }
}

const TickReport* Spectator::advance() {
    State& self = state();
    if (self.ticks.empty() || self.desync) {
        return nullptr;
    }
    detail::InputQueue& queue = detail::state_of(self.sim).queue;
    queue.clear();
    for (const detail::SentAction& sent : self.codec.read_actions(self.ticks.front().actions)) {
        queue.add(sent.actor, sent.action);
    }
    const TickReport& report = self.sim.tick();
    if (const std::uint64_t hash = self.ticks.front().hash; hash != self.sim.hash()) {
        self.desync = Desync{report.tick, self.request.host, self.sim.hash(), hash};
    }
    self.ticks.pop_front();
    return &report;
}

bool Spectator::has_world() const {
    return state().request.next_tick != 0;
}

const World& Spectator::world() const {
    return state().sim.world();
}

std::uint64_t Spectator::ticks_behind() const {
    return state().host_tick - std::min(state_->host_tick, world().tick());
}

const std::optional<Desync>& Spectator::desync() const {
    return state().desync;
}

}  // namespace takt
