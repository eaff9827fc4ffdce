#pragma once

#include <takt/turns.hpp>

#include <algorithm>

namespace takt::turns {

inline constexpr const char* orders_deadline = "orders";

inline bool is_among(const std::vector<Entity>& players, Entity player) {
    return std::ranges::find(players, player) != players.end();
}

// deadlines.cpp
void pass_deadlines(Context& ctx);
void clear_deadlines(Staged& staged);
void add_deadlines(SystemBuilder& system);

// orders.cpp
void stop_waiting_for(Staged& staged, Entity player);
void add_orders(SystemBuilder& system);

}  // namespace takt::turns
