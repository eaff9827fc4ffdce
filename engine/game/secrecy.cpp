#include "game/secrecy.hpp"

#include "game/copied_secret.hpp"
#include "game/leaves.hpp"
#include "game/moves.hpp"
#include "simulation/simulation_state.hpp"

#include <takt/json.hpp>
#include <takt/text.hpp>

namespace takt::detail {
namespace {

std::string spelled_move(const NextMove& move) {
    return move.action ? spelled_action(move.action) : "the next deadline";
}

PlayResult play(Match& match, const NextMove& move) {
    return move.action ? match.act(move.player, move.action)
                       : match.wait(match.time_left().value_or(Duration::zero()));
}

std::string spelled_actions(const std::vector<Value>& actions) {
    std::vector<std::string> texts;
    std::ranges::transform(actions, std::back_inserter(texts), spelled_action);
    return '[' + join(texts) + ']';
}

/// Joins the texts observed for one event type, or for the receipt if `event` is empty.
std::string texts_of(const std::vector<Observation>& told, const Type& event) {
    std::vector<std::string> texts;
    for (const Observation& each : told) {
        if (each.event == event) {
            texts.push_back(each.text);
        }
    }
    return texts.empty() ? "nothing" : join(texts);
}

/// Returns the part of a long text that surrounds `position`.
std::string excerpt(std::string_view text, std::size_t position) {
    constexpr std::size_t most = 60;
    const std::size_t start = text.size() <= most ? 0 : position - std::min(position, most * 2 / 3);
    return (start == 0 ? "" : "...") + escape_controls(text.substr(start, most)) +
           (start + most < text.size() ? "..." : "");
}

}  // namespace

std::string spelled_action(const Value& action) {
    return info_of(action).name + ' ' + excerpt(to_json(action), 0);
}

SecrecyCheck::SecrecyCheck(const Match& match, Seed seed, std::set<std::string>& warnings)
    : match_{match}, plan_{*state_of(match.sim()).plan}, rng_{seed}, warnings_{warnings} {}

std::string SecrecyCheck::worded(const std::string& cpp, const std::string& lua) const {
    return plan_.settings.persistence.sources.has_main ? lua : cpp;
}

std::vector<Value> SecrecyCheck::options_of(Entity player) const {
    return options_in(plan_, match_.view(player).world(), player);
}

void SecrecyCheck::require_same(Entity viewer, const std::string& what, const std::string& real,
                                const std::string& other, const std::string& mend) const {
    if (real == other) {
        return;
    }
    const auto at = static_cast<std::size_t>(std::ranges::mismatch(real, other).in1 - real.begin());
    throw Error{what + " would tell " +
                (viewer ? in_quotes(match_.world().name_of(viewer)) : "a spectator") +
                " a secret: it is " + excerpt(real, at) + ", but with other secrets " +
                excerpt(other, at) + ". " + mend};
}

std::string SecrecyCheck::mend_for(const Type& event) const {
    const std::string reveal = "if it is meant, emit " + worded("takt::", "turns.") + "RevealedTo";
    if (!event) {
        return "Keep secrets out of the receipt or, " + reveal;
    }
    return advice_to_hide(event) + " or, " + reveal;
}

std::string SecrecyCheck::advice_to_hide(const Type& event) const {
    return "Hide the event with " + worded("game().secret<" + event.name() + ">(sees)",
                                           "takt.secret(\"" + event.name() + "\", sees)");
}

void SecrecyCheck::check_start(const std::function<Match(Seed)>& start) {
    check_copies("the set-up", start);
}

void SecrecyCheck::check_copies(const std::string& when, const std::function<Match(Seed)>& deal) {
    if (plan_.settings.game.secrets.empty()) {
        return;
    }
    if (const std::optional<CopiedSecret> found = find_copied_secret(deal, rng_)) {
        throw Error{when + " copies the secret " + found->secret + " to " + found->copy +
                    ", which all can see. Hide that too with " +
                    worded("game().secret", "takt.secret") + " or, if it is meant, have " +
                    worded("game().guess", "takt.guess") + " keep the two equal"};
    }
}

// Compares the match with two variants. The first has other secrets but the same seed, so public
// dice rolls agree. The second has only another seed, to vary the secrets about to be drawn.
void SecrecyCheck::check(const NextMove& next, Rng& rng) {
    std::vector<Entity> viewers = match_.players();
    viewers.emplace_back();
    for (const Entity viewer : viewers) {
        const Match guessed{match_.guess(viewer, rng.next()).sim().fork(match_.world().seed())};
        compare(viewer, next, guessed);
        compare(viewer, next, Match{match_.sim().fork(rng.next())});
        if (viewer && !plan_.settings.game.secrets.empty()) {
            compare_refusals(viewer, guessed);
        }
    }
    Match after = match_.fork();
    Audience audience;
    audience.add(plan_, play(after, next).events);
    if (!audience.is_all && !audience.has_revealed) {
        check_copies(spelled_move(next), [&](Seed seed) {
            Match dealt{match_.sim().fork(seed)};
            play(dealt, next);
            return dealt;
        });
    }
}

/// Compares outcomes in `twin` for the next move, the viewer's own moves and the next deadline.
void SecrecyCheck::compare(Entity viewer, const NextMove& next, const Match& twin) {
    require_same(viewer, "the view", match_.view_json(viewer), twin.view_json(viewer),
                 "Have " + worded("game().guess", "takt.guess") + " change only what is hidden");
    std::vector<NextMove> moves;
    if (next.action) {
        moves.push_back(next);
    }
    if (match_.time_left()) {
        moves.emplace_back();
    }
    if (viewer) {
        require_same(viewer, "the list of legal actions",
                     spelled_actions(match_.legal_actions(viewer)),
                     spelled_actions(twin.legal_actions(viewer)),
                     "Accept such an action whatever the secrets are, or make them up in " +
                         worded("game().guess", "takt.guess"));
        for (Value& action : options_of(viewer)) {
            moves.push_back({viewer, std::move(action)});
        }
    }
    for (const NextMove& move : moves) {
        compare_move(viewer, move, twin);
    }
}

void SecrecyCheck::compare_move(Entity viewer, const NextMove& move, const Match& twin) {
    Match real = match_.fork();
    Match other = twin.fork();
    const PlayResult played = play(real, move);
    const PlayResult instead = play(other, move);
    const bool differ_in_secret =
        real.sim().fork(0).hash() != other.sim().fork(0).hash() || !played.ticked;
    if (!differ_in_secret || played.ticked != instead.ticked ||
        real.view_json(viewer) != other.view_json(viewer)) {
        return;
    }
    const std::vector<Observation> told = observations_of(real, viewer, played);
    const std::vector<Observation> otherwise = observations_of(other, viewer, instead);
    Audience audience;
    audience.add(plan_, played.events);
    if (told == otherwise || audience.is_all || std::ranges::count(audience.viewers, viewer) != 0) {
        return;
    }
    if (audience.has_revealed && !audience.has_revealed_to) {
        return viewer ? void() : warn_of_events(told, otherwise);
    }
    const std::string what = "what comes of " + spelled_move(move);
    for (const std::vector<Observation>* side : {&told, &otherwise}) {
        for (const Observation& each : *side) {
            const std::string name = each.event ? each.event.name() + ' ' : "the receipt ";
            require_same(viewer, what, name + texts_of(told, each.event),
                         name + texts_of(otherwise, each.event), mend_for(each.event));
        }
    }
    require_same(viewer, what, "one order of events", "another", "Send them in a fixed order");
}

void SecrecyCheck::warn_of_events(const std::vector<Observation>& real,
                                  const std::vector<Observation>& other) {
    for (const std::vector<Observation>* side : {&real, &other}) {
        for (const auto& [event, text] : *side) {
            if (event == type_of<Revealed>() || texts_of(real, event) == texts_of(other, event)) {
                continue;
            }
            const std::string& name = event.name();
            warnings_.insert(
                "the event " + name +
                " tells spectators a secret, under a reveal that has no audience. " +
                advice_to_hide(event) + " and emit " + worded("takt::", "turns.") +
                "RevealedTo or, if it is meant, declare " +
                worded("game().announces<" + name + ">()", "takt.announces(\"" + name + "\")"));
        }
    }
}

// Checks that rejection reasons leak no secret, since a player can send unlisted actions too. If
// the game has no guess function to supply other secrets, the secrets are mutated at random.
void SecrecyCheck::compare_refusals(Entity player, const Match& guessed) {
    constexpr int tries = 12;
    ValueMutator mutator{match_.world(), rng_};
    Match varied = match_.fork();
    varied.sim().restore(mutator.with_other_secrets(match_.view(player).world()));
    const Match& twin = plan_.settings.game.guesses.empty() ? varied : guessed;
    if (twin.view_json(player) != match_.view_json(player)) {
        return;
    }
    std::vector<Value> patterns{plan_.actions.begin(), plan_.actions.end()};
    for (const Entity each : match_.players()) {
        std::ranges::move(options_of(each), std::back_inserter(patterns));
    }
    for (int tried = 0; tried != tries && !patterns.empty(); ++tried) {
        const std::size_t among = tried % 2 == 0 ? patterns.size() : plan_.actions.size();
        Value action = patterns[rng_.uniform(0U, among - 1)];
        mutator.vary(action.edit());
        const PlayResult played = match_.dry_run(player, action);
        if (played.accepted || !played.failures.empty()) {
            continue;
        }
        if (const PlayResult instead = twin.dry_run(player, action);
            !instead.accepted && instead.failures.empty()) {
            require_same(player, "the refusal of " + spelled_action(action),
                         '"' + played.reason + '"', '"' + instead.reason + '"',
                         "Give a reason that depends only on what the player can see");
        }
    }
}

}  // namespace takt::detail
