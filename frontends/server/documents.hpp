// Builds the JSON that the server sends. A viewer is a seat's index, or `spectator`.

#pragma once

#include "server/reply.hpp"
#include "server/served_models.hpp"

#include <takt/match.hpp>

namespace takt::frontend {

inline constexpr std::size_t max_seats = 63;
inline constexpr std::size_t spectator = max_seats;

/// The only action of a model that declares none. It runs one tick.
inline constexpr std::string_view wait_action = "Wait";

/// The only seat of a model that has no players. Its actions have no actor.
inline constexpr std::string_view nameless_seat = "player";

/// Returns the next deadline as wall-clock time. A match's clock starts when it is created.
std::optional<std::int64_t> deadline_of(const MatchRecord& record, const Match& match);

/// Returns the seat's entity. Null for a spectator, and for a seat that has no entity.
Entity entity_at_seat(const MatchRecord& record, const World& world, std::size_t viewer);

std::string view_document(const MatchRecord& record, const Match& match, std::size_t viewer);
std::string receipt_document(const Match& match, Entity player, const std::string& id,
                             const PlayResult& played);
std::string models_document(const ServedModels& served);

/// Encodes a tick's events for storage, as each viewer sees them. Empty if nobody sees any.
std::string pack_events(const MatchRecord& record, const Match& match,
                        const std::vector<Event>& events);

/// Returns the stream message with the events of `entry` that `viewer` sees. Empty if none.
std::string events_message(const LogEntry& entry, std::size_t viewer);

/// Turns a JSON object into a stream message by adding a "type" member.
std::string as_message(std::string_view type, std::string_view object);

/// Turns an error reply into a stream message. `id` is the failed action's id, or empty.
std::string error_message(const Reply& reply, const std::string& id);

}  // namespace takt::frontend
