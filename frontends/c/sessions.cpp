#include "c/handles.hpp"
#include "input/json_action.hpp"
#include "input/json_parser.hpp"

namespace takt::c {
namespace {

class GivenOptions {
public:
    GivenOptions(const char* json, const std::vector<std::string>& known)
        : given_{frontend::parse_json_object(json == nullptr ? "{}" : json)} {
        given_.allow_only(known, "option");
    }

    template <class T>
    void read(const char* name, T& into) const {
        try {
            into = given_[name]
                       ? frontend::read_action(type_of<T>(), given_[name], {}).template as<T>()
                       : into;
        } catch (const Error& error) {
            throw Error{"option " + in_quotes(name) + ": " + error.what()};
        }
    }

private:
    frontend::UntypedValue given_;
};

LockstepOptions session_options(Object& object, const char* json, takt_allows allows, void* user) {
    const GivenOptions given{
        json, {"player", "players", "input_delay", "prediction", "predicts_repeats", "session"}};
    LockstepOptions options;
    given.read("player", options.player);
    given.read("players", options.players);
    given.read("input_delay", options.input_delay);
    given.read("prediction", options.prediction);
    given.read("predicts_repeats", options.predicts_repeats);
    given.read("session", options.session);
    options.on_confirmed = [&news = object.news](const TickReport& report, const World& /*world*/) {
        news.add(report, false);
    };
    options.on_effect = [&news = object.news](const Effect& effect) {
        news.events.push_back(effect);
    };
    if (allows != nullptr) {
        options.allows = [allows, user, model = object.model](std::uint32_t player, Entity actor,
                                                              ValueView action,
                                                              const World& world) {
            const std::string name = valid_utf8(world.name_of(actor));
            const std::string fields = to_json(action);
            takt_request request{
                bits_for(actor), player, nullptr, name.c_str(), action.type().name().c_str(),
                fields.c_str()};
            give_handle(model, world, &request.world);
            const std::unique_ptr<takt_opaque, decltype(&takt_free)> lent{request.world, takt_free};
            return allows(user, &request) != 0;
        };
    }
    return options;
}

takt_progress progress_of(const std::optional<Desync>& desync, const World& world) {
    takt_progress progress{};
    progress.tick = world.tick();
    progress.desync_tick = desync ? static_cast<std::int64_t>(desync->tick) : -1;
    progress.desync_player = desync ? desync->player : 0;
    progress.agreed_tick = -1;
    return progress;
}

takt_progress progress_of(const Spectator& spectator) {
    takt_progress progress = progress_of(spectator.desync(), spectator.world());
    progress.confirmed_tick = progress.tick + spectator.ticks_behind();
    progress.confirmed_hash = spectator.world().hash();
    progress.agreed_tick = spectator.has_world() ? static_cast<std::int64_t>(progress.tick) -
                                                       (spectator.desync() ? 1 : 0)
                                                 : -1;
    return progress;
}

takt_progress progress_of(const Lockstep& session) {
    takt_progress progress = progress_of(session.desync(), session.world());
    progress.confirmed_tick = session.confirmed_world().tick();
    progress.confirmed_hash = session.confirmed_world().hash();
    progress.agreed_tick =
        session.agreed_tick() ? static_cast<std::int64_t>(*session.agreed_tick()) : -1;
    progress.rollbacks = session.rollbacks().count;
    progress.last_rollback_depth = session.rollbacks().last_depth;
    progress.deepest_rollback = session.rollbacks().deepest;
    progress.ticks_to_wait = session.ticks_to_wait();
    progress.is_dropped = session.is_dropped() ? 1 : 0;
    progress.is_delivered = session.is_delivered() ? 1 : 0;
    return progress;
}

template <class Body>
takt_status with_session(takt_handle handle, const Body& body) {
    return with(handle, [&](Object& object) { body(object, object.as<Lockstep>("a session")); });
}

}  // namespace
}  // namespace takt::c

using namespace takt;
using namespace takt::c;

// A session that fails to start has used up its simulation, so a fork is tried first.
takt_status takt_become_session(takt_handle sim, const char* options, takt_allows allows,
                                void* user, const void* invitation, size_t size) {
    return with(sim, [&](Object& object) {
        auto& own = object.as<Simulation>("a simulation");
        const LockstepOptions settings = session_options(object, options, allows, user);
        object.begin_change();
        if (invitation != nullptr && object.is_recording) {
            throw Error{"the invitation replaces the world, so start recording after joining"};
        }
        if (invitation != nullptr) {
            object.thing = Lockstep{own.fork(), settings, required(invitation, size, "invitation")};
            return;
        }
        const Lockstep trial{own.fork(), settings};
        object.thing = Lockstep{std::move(own), settings};
    });
}

takt_status takt_become_spectator(takt_handle sim, const char* options) {
    return with(sim, [&](Object& object) {
        const auto& own = object.as<Simulation>("a simulation");
        const GivenOptions given{options, {"spectator", "host", "session"}};
        SpectatorOptions settings;
        given.read("spectator", settings.spectator);
        given.read("host", settings.host);
        given.read("session", settings.session);
        object.is_recording ? throw Error{"a spectator cannot record"} : void();
        object.begin_change();
        object.thing = Spectator{own.fork(), settings};
    });
}

takt_status takt_advance(takt_handle peer, int* has_run) {
    return with(peer, [&](Object& object) {
        object.visit_peer([&]<class Peer>(Peer& own) {
            News& news = object.begin_change();
            const auto outcome = own.advance();
            if constexpr (std::is_same_v<Peer, Spectator>) {
                outcome != nullptr ? news.add(*outcome, true) : void();
            }
            give(has_run, outcome ? 1 : 0);
        });
    });
}

takt_status takt_messages(takt_handle peer, const takt_bytes** list, size_t* count) {
    return with(peer, [&](Object& object) {
        auto& [messages, views] =
            object.keep("messages", std::pair<std::vector<std::string>, std::vector<takt_bytes>>{});
        messages.push_back(object.visit_peer([](const auto& own) { return own.message(); }));
        const auto* const session = std::get_if<Lockstep>(&object.thing);
        for (SpectatorMessage& each :
             session != nullptr ? session->spectator_messages() : std::vector<SpectatorMessage>{}) {
            messages.push_back(std::move(each.bytes));
        }
        for (const std::string& message : messages) {
            views.push_back(
                {reinterpret_cast<const std::uint8_t*>(message.data()), message.size()});
        }
        give(list, views.data());
        give(count, views.size());
    });
}

takt_status takt_receive(takt_handle peer, const void* data, size_t size) {
    return with(peer, [&](Object& object) {
        object.columns.clear();
        object.visit_peer([&](auto& own) { own.receive(required(data, size, "data")); });
    });
}

takt_status takt_session_progress(takt_handle peer, takt_progress* progress) {
    return with(peer, [&](Object& object) {
        give(progress, object.visit_peer([](const auto& own) { return progress_of(own); }));
    });
}

takt_status takt_peers(takt_handle session, const takt_peer** list, size_t* count) {
    return with_session(session, [&](Object& object, const Lockstep& own) {
        auto& all = object.keep("peers", std::vector<takt_peer>{});
        const std::vector<std::uint32_t> awaited = own.waiting_for();
        for (const PeerStatus& each : own.peers()) {
            all.push_back({each.player, std::ranges::count(awaited, each.player) != 0 ? 1U : 0U,
                           each.round_trip.count(), each.silence.count(), each.loss,
                           each.ticks_ahead, each.refused});
        }
        give(list, all.data());
        give(count, all.size());
    });
}

takt_status takt_settle(takt_handle session) {
    return with_session(session, [&](Object& object, Lockstep& own) {
        object.begin_change();
        own.settle();
    });
}

takt_status takt_drop(takt_handle session, uint32_t player) {
    return with_session(session, [&](Object& /*object*/, Lockstep& own) { own.drop(player); });
}

takt_status takt_leave(takt_handle session) {
    return with_session(session, [&](Object& /*object*/, Lockstep& own) { own.leave(); });
}

takt_status takt_admit(takt_handle session, uint32_t player, uint32_t grace) {
    return with_session(session,
                        [&](Object& /*object*/, Lockstep& own) { own.admit(player, grace); });
}

takt_status takt_invitation(takt_handle session, uint32_t player, takt_bytes* invitation) {
    return with_session(session, [&](Object& object, const Lockstep& own) {
        object.give("invitation", own.invitation(player).value_or(""), invitation);
    });
}

takt_status takt_desync_replay(takt_handle session, takt_bytes* replay) {
    return with_session(session, [&](Object& object, const Lockstep& own) {
        object.give("desync_replay", own.desync_replay(), replay);
    });
}
