#pragma once

#include <takt/turns.hpp>

#include <algorithm>

namespace takt::turns {

inline constexpr const char* orders_deadline = "orders";

inline bool is_among(const std::vector<Entity>& players, Entity player) {
    return std::ranges::find(players, player) != players.end();
}

/// Wraps an acceptor so that it does nothing when `is_moot` returns true.
template <class Order>
auto unless(bool (*is_moot)(const Staged&), void (*accept)(Staged&, const Order&)) {
    return [=](Staged& staged, const Order& order) {
        if (!is_moot(staged)) {
            accept(staged, order);
        }
    };
}

// turns.cpp

/// Returns whether this set has ended the game. Its further turn operations then have no effect.
bool has_just_ended(const Staged& staged);

// deadlines.cpp
void pass_deadlines(Context& ctx);
void clear_deadlines(Staged& staged);
void add_deadlines(SystemBuilder& system);
void hide_deadlines(Game game);

// orders.cpp
void stop_waiting_for(Staged& staged, Entity player);
void add_orders(SystemBuilder& system);

}  // namespace takt::turns
