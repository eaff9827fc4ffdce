#pragma once

#include "support/catch.hpp"

#include <takt/cards.hpp>
#include <takt/json.hpp>
#include <takt/match.hpp>
#include <takt/turns.hpp>

namespace test {

using namespace takt;

/// Four players, whose actions are the operations themselves.
struct CardTable {
    template <class... Operation>
    static void allow(Schedule& rules) {
        (rules.translate("play " + type_of<Operation>().name(),
                         [](const Operation& operation, UpdateSet& set) { set.apply(operation); }),
         ...);
    }

    static Schedule rules() {
        Schedule schedule;
        turns::add(schedule);
        cards::add(schedule);
        allow<turns::Begin, turns::RequireTurn, turns::NextPhase, turns::EndTurn, turns::ExtraTurn,
              turns::SkipTurn, turns::Reverse, turns::Eliminate, turns::End, turns::SetDeadline,
              turns::CancelDeadline, turns::Collect, turns::CloseOrders, cards::MakeZone,
              cards::Shuffle, cards::Deal, cards::MoveCard, cards::ShowZone, cards::RollDice>(
            schedule);
        return schedule;
    }

    CardTable() : CardTable{rules()} {}
    explicit CardTable(const Schedule& schedule) : match{Simulation{schedule, {.seed = 7}}} {}

    /// The reason, which is empty if it is accepted.
    template <class Action>
    std::string play(const Action& action, Entity player = {}) {
        last = match.act(player ? player : ann, action);
        return last.reason;
    }

    [[nodiscard]] std::string names(const std::vector<Entity>& players) const {
        std::string text;
        for (const Entity player : players) {
            text += (text.empty() ? "" : " ") + std::string{match.world().name_of(player)};
        }
        return text;
    }

    Match match;
    PlayResult last;
    Entity ann = match.sim().spawn("ann");
    Entity bob = match.sim().spawn("bob");
    Entity cat = match.sim().spawn("cat");
    Entity dan = match.sim().spawn("dan");
};

}  // namespace test
