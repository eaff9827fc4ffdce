// The JSON that the server gives. A viewer is a seat's position, or `spectator`.

#pragma once

#include "server/editions.hpp"
#include "server/reply.hpp"

#include <takt/match.hpp>

namespace takt::detail {

inline constexpr std::size_t max_seats = 63;
inline constexpr std::size_t spectator = max_seats;

/// The action that a model with none of its own gets, which runs one tick.
inline constexpr std::string_view wait_action = "Wait";

/// The one seat of a model that has no players. Its actions have no actor.
inline constexpr std::string_view nameless_seat = "player";

/// The next deadline by the wall clock. A match's time starts when it is created.
std::optional<std::int64_t> deadline_of(const MatchRecord& record, const Match& match);

/// Null for a spectator, and for a seat that has no entity.
Entity entity_at_seat(const MatchRecord& record, const World& world, std::size_t viewer);

std::string view_document(const MatchRecord& record, const Match& match, std::size_t viewer);
std::string receipt_document(const Match& match, Entity player, const std::string& id,
                             const Played& played);
std::string models_document(const Editions& editions);

/// A tick's events as each viewer sees them, to be stored. Empty if nobody sees any.
std::string pack_events(const MatchRecord& record, const Match& match,
                        const std::vector<Event>& events);

/// The message for one viewer. Empty if they see none.
std::string events_message(const LogEntry& entry, std::size_t viewer);

/// An object as a message of a stream.
std::string as_message(std::string_view type, std::string_view object);

/// The same for an error. `id` is that of the action, or empty.
std::string error_message(const Reply& reply, const std::string& id);

}  // namespace takt::detail
