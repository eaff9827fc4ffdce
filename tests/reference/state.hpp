#pragma once

// Section by section, what one update set does. Every set works on a whole copy of the state.

#include "reference/scenario.hpp"

#include <set>

namespace reference {

struct State {
    Rows rows;
    std::uint32_t extent = population;
    std::map<std::uint32_t, std::uint32_t> generations;
    std::set<std::uint32_t> dead;
    std::set<std::uint32_t> dying;  ///< Destroyed in this stage.
    std::map<std::string, Entity> names;
    bool rated = true;
    int floor = 0;
    int ceiling = 0;

    [[nodiscard]] Entity at(std::uint32_t index) const;
    [[nodiscard]] bool alive(Entity entity) const;
    [[nodiscard]] std::optional<Row> find(RowKey key) const;

    /// The name of the first invariant that takes `sort` and that the entity breaks, or null.
    [[nodiscard]] const char* broken_invariant(Sort sort, std::uint32_t index) const;
};

struct Echo {
    Entity target;
    int hops = 0;
};

struct Verdict {
    Code code = Code::none;
    std::vector<Echo> events{};
    std::vector<Entity> spawned{};
    std::optional<int> result{};
};

/// Applies `steps` to `staged` if they are accepted, and else leaves it alone.
Verdict validate(const std::vector<Step>& steps, const std::vector<Entity>& bound,
                 const State& snapshot, State& staged);

}  // namespace reference
