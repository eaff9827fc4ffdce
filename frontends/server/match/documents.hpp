// Builds the JSON that the server sends. A viewer is a seat's index, or `spectator`.

#pragma once

#include "server/caller.hpp"
#include "server/match/served_models.hpp"
#include "server/reply.hpp"

#include <takt/match.hpp>

namespace takt::frontend {

/// The only action of a model that declares none. It runs one tick.
inline constexpr std::string_view wait_action = "Wait";

/// The only seat of a model that has no players. Its actions have no actor.
inline constexpr std::string_view nameless_seat = "player";

/// Returns the seat's entity. Null for a spectator, and for a seat that has no entity.
Entity entity_at_seat(const MatchRecord& record, const World& world, std::size_t viewer);

inline constexpr std::array<std::string_view, 3> state_names{"open", "playing", "over"};

/// Describes a seat to anyone who may see the match.
JsonObject seat_document(const Seat& seat);

/// Describes a match in a list, to the viewer that the caller is.
JsonObject summary_document(const MatchRecord& record, std::size_t viewer);

std::string receipt_document(const Match& match, Entity player, const std::string& id,
                             const PlayResult& played);

/// Returns the receipt for an action that was chosen at another tick than `tick`.
std::string stale_receipt(std::uint64_t tick, const std::string& id);

/// Returns the item for the feed of results. `match` is null if the match was deleted unfinished.
/// `reason` is for a match that has no `Outcome`.
std::string result_document(const MatchRecord& record, const Match* match, const char* reason = "");

/// Returns the metrics of a world. A metric that throws is null.
std::string metrics_document(const Model& model, const World& world);

/// Returns a JSON object of those `parameters` that a spectator of `match` may see.
std::string public_parameters(const Match& match, ValueView parameters);

std::string models_document(const ServedModels& served);

/// Encodes a tick's events for storage, as each viewer sees them. Empty if nobody sees any.
std::string pack_events(const MatchRecord& record, const Match& match,
                        const std::vector<Event>& events);

/// Like `pack_events`, for the sentences that tell of an action, which may be empty, and its
/// events.
std::string pack_story(const MatchRecord& record, const Match& match, const World& before,
                       const Event& action, const std::vector<Event>& events);

/// Returns the stream message with what `viewer` sees of the events of `entry`, and perhaps of its
/// story. Empty if that is nothing.
std::string events_message(const LogEntry& entry, std::size_t viewer, bool with_story);

/// Turns a JSON object into a stream message by adding a "type" member.
std::string as_message(std::string_view type, std::string_view object);

}  // namespace takt::frontend
