#include "lockstep/session.hpp"

namespace takt {

Lockstep::Lockstep(Simulation sim, LockstepOptions options)
    : session_{std::make_unique<Session>(std::move(sim), std::move(options), std::nullopt)} {}

Lockstep::Lockstep(Simulation sim, LockstepOptions options, std::string_view invitation)
    : session_{std::make_unique<Session>(std::move(sim), std::move(options), invitation)} {}

Lockstep::Lockstep(Lockstep&& other) noexcept = default;
Lockstep& Lockstep::operator=(Lockstep&& other) noexcept = default;
Lockstep::~Lockstep() = default;

Lockstep::Session& Lockstep::session() const {
    if (!session_) {
        throw Error{"this session has been moved from"};
    }
    return *session_;
}

void Lockstep::submit(Entity actor, ValueView action) {
    session().submit(actor, action);
}

Tracked Lockstep::track(Entity entity) {
    return session().track(entity);
}

bool Lockstep::advance() {
    return session().advance();
}

void Lockstep::settle() {
    session().settle();
}

std::string Lockstep::message() const {
    return session().message();
}

void Lockstep::receive(std::string_view message) {
    session().receive(message);
}

const World& Lockstep::world() const {
    return session().world();
}

const World& Lockstep::confirmed_world() const {
    return session().confirmed().world();
}

std::optional<std::uint64_t> Lockstep::agreed_tick() const {
    return session().agreed();
}

const std::optional<Desync>& Lockstep::desync() const {
    return session().desync();
}

std::string Lockstep::desync_replay() const {
    return session().desync_replay();
}

void Lockstep::admit(std::uint32_t player, std::uint32_t grace) {
    session().admit(player, grace);
}

std::optional<std::string> Lockstep::invitation(std::uint32_t player) const {
    return session().invitation(player);
}

void Lockstep::leave() {
    session().leave();
}

bool Lockstep::is_delivered() const {
    return session().is_delivered();
}

std::vector<std::uint32_t> Lockstep::waiting_for() const {
    return session().waiting_for();
}

void Lockstep::drop(std::uint32_t player) {
    session().drop(player);
}

bool Lockstep::is_dropped() const {
    return session().is_dropped();
}

std::vector<std::uint32_t> Lockstep::players() const {
    return session().players();
}

std::vector<PeerStatus> Lockstep::peers() const {
    return session().peers();
}

std::uint32_t Lockstep::ticks_to_wait() const {
    return session().ticks_to_wait();
}

const Rollbacks& Lockstep::rollbacks() const {
    return session().rollbacks();
}

std::vector<SpectatorMessage> Lockstep::spectator_messages() const {
    return session().spectator_messages();
}

void Lockstep::record(const std::string& path, RecordOptions options) {
    session().confirmed().record(path, options);
}

void Lockstep::record(std::ostream& out, RecordOptions options) {
    session().confirmed().record(out, options);
}

void Lockstep::stop_recording() {
    session().confirmed().stop_recording();
}

}  // namespace takt
