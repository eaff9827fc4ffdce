// Declarations of secrets, and of what bots and the server need to know about a game.

#include "lua/api/api.hpp"
#include "lua/model/builder.hpp"

#include <takt/display.hpp>

namespace takt::frontend {
namespace {

/// The arguments are `(type, [field,] [sees])`, where `sees` is a function.
void declare_secret(Builder& builder, const Declaration& call) {
    const bool has_field = call.arguments[1].form == UntypedValue::Form::string;
    Game::Sees sees;
    if (const UntypedValue& rule = call.arguments[has_field ? 2 : 1]) {
        sees = [script = builder.script, function = rule.as_function()](const Viewing& viewing,
                                                                        ValueView row) {
            const auto push = [&](Lua lua) {
                push_entity(lua, viewing.viewer);
                viewing.key ? push_value(lua, viewing.key) : push_entity(lua, viewing.entity);
                push_value(lua, row, for_the_call);
                push_frame(lua);
            };
            return script->holds(function, {.reader = &viewing.world}, Budget::for_one, push);
        };
    }
    builder.schedule.game().secret(builder.script->type(call.arguments[0].as_text()),
                                   has_field ? call.arguments[1].text : "", std::move(sees));
}

void declare_secret_replay(Builder& builder, const Declaration& /*unused*/) {
    builder.schedule.game().secret_replay();
}

void declare_announcement(Builder& builder, const Declaration& call) {
    builder.schedule.game().announces(builder.script->type(call.arguments[0].as_text()));
}

/// Calls a function with the world and a player.
template <class Take>
void ask_about(Script& script, int function, const Frame& frame, Entity player, const Take& take) {
    const auto push = [&](Lua lua) {
        push_frame(lua);
        push_entity(lua, player);
    };
    script.call(function, frame, Budget::for_all, push, [&](Lua lua) {
        try {
            take(lua);
        } catch (const Error& error) {
            throw Error{vm_of(lua).place_of(function) + error.what()};
        }
    });
}

template <Game (Game::*Declare)(const Type&,
                                std::function<std::vector<Value>(const Reader&, Entity)>)>
void declare_list(Builder& builder, const Declaration& call) {
    const Type action = builder.script->type(call.arguments[0].as_text());
    (builder.schedule.game().*
     Declare)(action, [script = builder.script, function = call.arguments[1].as_function(),
                       list = Type::vector(action)](const Reader& world, Entity player) {
        std::vector<Value> options;
        ask_about(*script, function, {.reader = &world}, player, [&](Lua lua) {
            const Value given = lua_isnoneornil(lua, 1) ? Value{list} : read_value(lua, 1, list);
            for (std::size_t i = 0; i != given.size(); ++i) {
                options.emplace_back(given.at(i));
            }
        });
        return options;
    });
}

void declare_score(Builder& builder, const Declaration& call) {
    builder.schedule.game().score(
        [script = builder.script, function = call.arguments[0].as_function()](const Reader& world,
                                                                              Entity player) {
            double score = 0;
            ask_about(*script, function, {.reader = &world}, player, [&](Lua lua) {
                read_value(lua, 1, ValueRef{type_of<double>(), &score});
            });
            return score;
        });
}

void declare_guess(Builder& builder, const Declaration& call) {
    builder.schedule.game().guess(
        [script = builder.script, function = call.arguments[0].as_function()](Simulation& view,
                                                                              Entity viewer) {
            Rng rng = view.rng("guess");
            ask_about(*script, function, {.reader = &view.world(), .sim = &view, .host_rng = &rng},
                      viewer, [](Lua) {});
        });
}

void declare_explanation(Builder& builder, const Declaration& call) {
    builder.schedule.game().explain(call.arguments[0].as_text(),
                                    call.arguments[1] ? call.arguments[1].as_text() : "");
}

void declare_bookkeeping(Builder& builder, const Declaration& call) {
    builder.schedule.game().bookkeeping({builder.script->type(call.arguments[0].as_text())});
}

template <Game (Game::*Declare)(const Type&, Game::Words)>
void declare_words(Builder& builder, const Declaration& call) {
    const auto words = [script = builder.script, function = call.arguments[1].as_function()](
                           const Reader& world, Entity actor, ValueView value) {
        const auto push = [&](Lua lua) {
            push_frame(lua);
            push_entity(lua, actor);
            push_value(lua, value, for_the_call);
        };
        std::string text;
        script->call(function, {.reader = &world}, Budget::for_one, push, [&](Lua lua) {
            lua_isnoneornil(lua, 1)
                ? void()
                : read_result(lua, function, "", ValueRef{type_of<std::string>(), &text});
        });
        return text;
    };
    (builder.schedule.game().*Declare)(builder.script->type(call.arguments[0].as_text()), words);
}

template <class Shown, Game (Game::*Declare)(std::function<Shown(const Reader&, Entity)>)>
void declare_shown(Builder& builder, const Declaration& call) {
    (builder.schedule.game().*
     Declare)([script = builder.script, function = call.arguments[0].as_function()](
                  const Reader& world, Entity player) {
        Shown shown;
        ask_about(*script, function, {.reader = &world}, player, [&](Lua lua) {
            lua_isnoneornil(lua, 1) ? void()
                                    : read_value(lua, 1, ValueRef{type_of<Shown>(), &shown});
        });
        return shown;
    });
}

}  // namespace

std::vector<DeclarationKind> game_declarations() {
    constexpr auto phase = DeclarationKind::Phase::rules;
    return {{"secret", phase, declare_secret},
            {"secret_replay", phase, declare_secret_replay},
            {"announces", phase, declare_announcement},
            {"candidates", phase, declare_list<&Game::candidates>},
            {"legal_actions", phase, declare_list<&Game::legal_actions>},
            {"score", phase, declare_score},
            {"guess", phase, declare_guess},
            {"explain", phase, declare_explanation},
            {"label", phase, declare_words<&Game::label>},
            {"narrate", phase, declare_words<&Game::narrate>},
            {"show_player", phase, declare_shown<std::vector<std::string>, &Game::show_player>},
            {"show_table", phase, declare_shown<display::Scene, &Game::show_table>},
            {"bookkeeping", phase, declare_bookkeeping}};
}

}  // namespace takt::frontend
