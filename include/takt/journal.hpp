#pragma once

// For a host that keeps many simulations in its own database, as the server does. Such a host
// stores each world, appends to each replay, and keeps no Simulation in memory between ticks.

#include <takt/model.hpp>

namespace takt {

/// A model's rules, built once, with a description and a digest that identify them in a database.
/// Threads may share a `RulesVersion`.
///
///     const takt::RulesVersion version{model};
///     const std::string stored = version.encode(sim.world());
///     later.restore(version.decode(stored, "match 7"));
class RulesVersion {
public:
    /// Throws `Error` if the rules are invalid.
    explicit RulesVersion(const Model& model);

    [[nodiscard]] const Model& model() const;

    /// Returns the schedule. Simulations built from it share one copy of the rules.
    [[nodiscard]] const Schedule& rules() const { return rules_; }

    /// Returns the rules' declarations and scripts as bytes, which `sources_in` can read.
    [[nodiscard]] const std::string& description() const { return description_; }
    static ScriptSources sources_in(std::string_view description);

    /// Returns a hash of the description and the types. It does not cover the bodies of C++ rules.
    [[nodiscard]] std::uint64_t digest() const { return digest_; }

    /// Convert a world to bytes and back. `decode` applies migrations, and its errors refer to the
    /// bytes as `name`.
    [[nodiscard]] std::string encode(const World& world) const;
    [[nodiscard]] World decode(std::string_view bytes, std::string_view name) const;

    /// Converts a world as the reload from `earlier` does. These rules must come from
    /// `earlier.model().reloaded(...)`. For any other change of rules, use `decode`.
    [[nodiscard]] World carry_over(const World& world, const RulesVersion& earlier) const;

private:
    friend class Journal;

    Schedule rules_;
    std::shared_ptr<const detail::Plan> plan_;
    std::string description_;
    std::uint64_t digest_ = 0;
};

/// Writes a replay incrementally. The pieces that `take` returns, joined in order, form the file.
///
///     takt::Journal journal{version, sim.world()};
///     sim.submit(ann, move);
///     sim.tick(elapsed);
///     journal.tick(elapsed, {{ann, takt::ValueView::of(move)}}, sim.world());
///     database.append(journal.take());
class Journal {
public:
    struct Action {
        Entity actor;
        ValueView action;
    };

    /// Starts a replay from the world `start`.
    Journal(const RulesVersion& rules, const World& start);

    /// Continues an unfinished replay of `size` bytes, under `rules`.
    Journal(const RulesVersion& rules, std::uint64_t size);

    /// Continues a replay of `size` bytes that ends in a tick under `rules`. It writes the `world`
    /// after that tick, where the constructor above writes the rules.
    Journal(const RulesVersion& rules, std::uint64_t size, const World& world);

    Journal(Journal&& other) noexcept;
    Journal& operator=(Journal&& other) noexcept;
    ~Journal();

    /// Records the next tick, with its actions in the order in which they were submitted. A journal
    /// cannot hold host edits.
    void tick(Duration elapsed, const std::vector<Action>& actions, const World& after);

    /// Records a reload. As for `carry_over`, `rules` must be one reload on from those in force.
    void reload(const RulesVersion& rules);

    /// Ends the replay, with `world` as its last world.
    void finish(const World& world);

    /// Returns the bytes written since the last call.
    [[nodiscard]] std::string take();

    /// Returns the final piece for a replay of `size` bytes whose rules are no longer available.
    /// `world` is the last world as those rules encoded it, or empty if the replay has no ticks.
    static std::string final_piece(std::uint64_t size, std::string_view world);

private:
    struct State;

    std::unique_ptr<State> state_;
};

}  // namespace takt
