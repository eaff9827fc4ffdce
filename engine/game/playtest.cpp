#include <takt/playtest.hpp>

#include "game/moves.hpp"
#include "game/secrecy.hpp"
#include "simulation/simulation_state.hpp"
#include "tick/log.hpp"

#include <takt/comparison.hpp>
#include <takt/text.hpp>

#include <deque>
#include <sstream>

namespace takt {
namespace {

using detail::spelled_action;

/// Plays and checks one random match. A check that fails throws `Error`.
class TestMatch {
public:
    TestMatch(const Model& game, const PlaytestOptions& settings, std::uint64_t seed,
              std::set<std::string>& warnings)
        : match_{game.start({.seed = seed, .logger = takt::silent_logger()}, settings.parameters)},
          rng_{{seed, 1}},
          secrecy_{match_, {seed, 2}, warnings} {
        match_.sim().record(replay_);
    }

    void check_start(const Model& game, ValueView parameters) {
        check_display(match_.world(), {}, {});
        secrecy_.check_start([&](Seed seed) {
            return Match{game.start({.seed = seed, .logger = takt::silent_logger()}, parameters)};
        });
    }

    [[nodiscard]] const Match& match() const { return match_; }

    void step() {
        check_exact_lists();
        std::vector<std::pair<Entity, std::vector<Value>>> movers;
        for (const Entity player : match_.to_act()) {
            if (std::vector<Value> legal = match_.legal_actions(player); !legal.empty()) {
                movers.emplace_back(player, std::move(legal));
            }
        }
        if (const auto left = match_.time_left(); left && (movers.empty() || rng_.chance(0.05))) {
            Rng aside = rng_;
            secrecy_.check({}, aside);
            const World before = match_.world();
            const PlayResult played = match_.wait(*left);
            require_no_failure(played);
            check_display(before, {}, played.events);
            return require(match_.time_left() != Duration::zero(),
                           "a deadline is still due after its tick");
        }
        require(!movers.empty(),
                "the game is not over, but nobody has a legal action: list them with " +
                    secrecy_.worded("game().candidates", "takt.candidates"));
        const auto& [player, legal] = movers[rng_.uniform(0U, movers.size() - 1)];
        last_ = {player, legal[rng_.uniform(0U, legal.size() - 1)]};
        check_rejections();
        secrecy_.check(last_, rng_);
        act();
    }

    void finish() {
        if (match_.is_over() && last_.action && !match_.sim().model()->has_ended(match_.world())) {
            for (const Entity player : match_.players()) {
                Simulation after = match_.sim().fork();
                require(!detail::attempt(after, player, last_.action, {}).accepted,
                        spelled_action(last_.action) + " is accepted after the end");
            }
        }
        match_.sim().stop_recording();
        const Comparison verdict = verify(Archive::from_bytes(replay_.str()), match_.sim().rules());
        require(verdict.ok(), "its replay does not verify: " + to_string(verdict));
    }

private:
    static void require(bool holds, const std::string& problem) {
        if (!holds) {
            throw Error{problem};
        }
    }

    static void require_no_failure(const PlayResult& played) {
        require(played.failures.empty(),
                played.failures.empty() ? "" : to_string(played.failures.front()));
    }

    [[nodiscard]] std::vector<Value> options_of(Entity player) const {
        return options_in(*detail::state_of(match_.sim()).plan, match_.view(player).world(),
                          player);
    }

    /// Checks that an exact list holds every accepted action and no rejected action. Tries each
    /// action that any player's exact list has held recently.
    void check_exact_lists() {
        constexpr std::size_t most_remembered = 256;
        const detail::Plan& plan = *detail::state_of(match_.sim()).plan;
        const auto is_exact = [&](const Value& action) {
            return detail::is_listed_exactly(plan, detail::info_of(action));
        };
        if (std::ranges::none_of(plan.settings.game.listers,
                                 &detail::GameRules::ActionLister::is_exact)) {
            return;
        }
        for (const Entity player : match_.players()) {
            const std::vector<Value> listed = options_of(player);
            for (const Value& action : listed) {
                if (is_exact(action) && std::ranges::count(once_listed_, action) == 0) {
                    once_listed_.push_back(action);
                }
            }
            for (const Value& action : once_listed_) {
                const PlayResult played = match_.dry_run(player, action);
                const std::string whose =
                    spelled_action(action) + " by " + in_quotes(match_.world().name_of(player));
                require(played.accepted == (std::ranges::count(listed, action) != 0),
                        whose + (played.accepted
                                     ? " is accepted, but is not listed as legal"
                                     : " is listed as legal, but was rejected: " + played.reason));
            }
            while (once_listed_.size() > most_remembered) {
                once_listed_.pop_front();
            }
        }
    }

    /// Checks that no rule throws on an illegal action. Each player tries their own candidates and
    /// the move that is about to be made.
    void check_rejections() const {
        for (const Entity player : match_.players()) {
            std::vector<Value> tried = options_of(player);
            tried.push_back(last_.action);
            for (const Value& action : tried) {
                require_no_failure(match_.dry_run(player, action));
            }
        }
    }

    /// Checks that none of the functions that show the game throws, for any viewer.
    void check_display(const World& before, const Event& action,
                       std::span<const Event> events) const {
        std::vector<Entity> viewers = match_.players();
        viewers.emplace_back();
        const bool has_labels =
            !detail::state_of(match_.sim()).plan->settings.game.labellers.empty();
        for (const Entity viewer : viewers) {
            const display::Presenter presenter{match_, viewer};
            static_cast<void>(presenter.scene());
            static_cast<void>(presenter.story(before, action, events));
            for (const Entity player : match_.players()) {
                static_cast<void>(presenter.facts(player));
            }
            for (const Value& legal :
                 viewer&& has_labels ? match_.legal_actions(viewer) : std::vector<Value>{}) {
                static_cast<void>(presenter.label(legal));
            }
        }
    }

    void act() {
        const auto& [player, action] = last_;
        Simulation loaded{match_.sim().rules(), {.logger = takt::silent_logger()}};
        loaded.load(Archive::from_bytes(match_.sim().save()));
        std::array<Match, 2> copies{match_.fork(), Match{std::move(loaded)}};
        const PlayResult foreseen = match_.dry_run(player, action);
        const World before = match_.world();
        const PlayResult played = match_.act(player, action);
        require(played.accepted,
                spelled_action(action) + " is legal, but was rejected: " + played.reason);
        check_display(before, {action, player}, played.events);
        require(detail::observations_of(match_, player, foreseen) ==
                    detail::observations_of(match_, player, played),
                "a dry run of " + spelled_action(action) +
                    " did something else: a rule keeps state outside the world");
        for (Match& copy : copies) {
            copy.act(player, action);
            require(copy.world().hash() == match_.world().hash(),
                    spelled_action(action) + " does something else in " +
                        (&copy == copies.data() ? "a fork" : "a loaded save"));
        }
    }

    std::ostringstream replay_;
    Match match_;
    Rng rng_;
    detail::SecrecyCheck secrecy_;
    detail::NextMove last_;
    std::deque<Value> once_listed_;
};

}  // namespace

PlaytestReport playtest(const Model& game, const PlaytestOptions& settings) {
    PlaytestReport report;
    std::set<std::string> warnings;
    for (std::uint64_t number = 0; number != settings.matches; ++number) {
        TestMatch test{game, settings, settings.seed + number, warnings};
        try {
            test.check_start(game, settings.parameters);
            for (std::uint64_t done = 0; done != settings.max_actions && !test.match().is_over();
                 ++done) {
                test.step();
                ++report.actions;
            }
            test.finish();
            report.finished += test.match().is_over() ? 1U : 0U;
        } catch (const Error& error) {
            report.problems.push_back("seed " + std::to_string(settings.seed + number) + ", tick " +
                                      std::to_string(test.match().world().tick()) + ": " +
                                      error.what());
        }
    }
    report.warnings.assign(warnings.begin(), warnings.end());
    return report;
}

}  // namespace takt
