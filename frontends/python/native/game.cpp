// Declarations of secrets, and of what bots need to know about a game.

#include "python/native/model.hpp"
#include "python/native/sim.hpp"

#include <takt/display.hpp>

namespace takt::python {
namespace {

/// Returns a function of a world and a player, which converts what Python returns with `take`.
template <class Take>
auto asking(Callback body, Take take) {
    return [body = std::move(body), take](const Reader& world, Entity player = {}) {
        return as_rule([&] {
            const Call call{body.environment(), &world};
            return take(body(call, player, {}));
        });
    };
}

template <class Convert>
auto list_of(Convert convert) {
    return [convert](const py::object& items) {
        std::vector<decltype(convert(items))> all;
        for (const py::handle item : items) {
            all.push_back(convert(item));
        }
        return all;
    };
}

void declare_secret(BuiltModel& built, py::handle object, py::handle plan, bool is_own) {
    Game::Sees sees;
    if (is_own) {
        sees = only_own;
    } else if (!plan.is_none()) {
        sees = [body = built.callback(plan)](const Viewing& viewing, ValueView row) {
            const std::array values{row, viewing.key ? viewing.key : ValueView::of(viewing.entity)};
            return as_rule([&] {
                return verdict_from(
                    body(Call{body.environment(), &viewing.world}, viewing.viewer, values));
            });
        };
    }
    const Target& target = target_of(object);
    const Shape& whole = target.field.empty() || target.stored->kind != Kind::table
                             ? *target.stored
                             : *target.stored->element;
    built.model.schedule().game().secret(whole.type, target.field, std::move(sees));
}

void declare_actions(BuiltModel& built, Shape& action, py::handle plan, bool is_exact) {
    const auto list =
        asking(built.callback(plan),
               list_of([&action](py::handle item) { return value_from(action, item); }));
    Game game = built.model.schedule().game();
    is_exact ? game.legal_actions(action.type, list) : game.candidates(action.type, list);
}

void declare_question(BuiltModel& built, const std::string& kind, py::handle plan) {
    Game game = built.model.schedule().game();
    const Callback body = built.callback(plan);
    if (kind == "score") {
        game.score(asking(
            body, [](const py::object& score) { return static_cast<double>(py::float_{score}); }));
    } else if (kind == "is_over") {
        game.is_over(asking(body, verdict_from));
    } else if (kind == "players") {
        game.players(asking(body, list_of(entity_from)));
    } else {
        game.to_act(asking(body, list_of(entity_from)));
    }
}

void declare_guess(BuiltModel& built, const py::object& function) {
    built.environment->calls_python = true;
    built.model.schedule().game().guess(
        [function = Held{function}, environment = built.environment](Simulation& view,
                                                                     Entity viewer) {
            lend(view, environment,
                 [&](const py::object& lent) { (*function)(lent, to_python(viewer)); });
        });
}

void declare_words(BuiltModel& built, const Shape& subject, py::handle plan, bool is_label) {
    const auto words = [body = built.callback(plan)](const Reader& world, Entity actor,
                                                     ValueView value) {
        return as_rule([&] {
            const py::object text =
                body(Call{body.environment(), &world}, actor, std::array{value});
            return text.is_none() ? "" : std::string{text_from(text)};
        });
    };
    Game game = built.model.schedule().game();
    is_label ? game.label(subject.type, words) : game.narrate(subject.type, words);
}

template <class Shown>
auto showing(Callback body) {
    return asking(std::move(body), [](const py::object& shown) {
        return shown.is_none() ? Shown{}
                               : value_from(shape_of(type_of<Shown>()), shown).template as<Shown>();
    });
}

void declare_shown(BuiltModel& built, py::handle plan, bool is_table) {
    Game game = built.model.schedule().game();
    is_table ? game.show_table(showing<display::Scene>(built.callback(plan)))
             : game.show_player(showing<std::vector<std::string>>(built.callback(plan)));
}

}  // namespace

void bind_game(py::class_<BuiltModel>& models) {
    models.def("secret", declare_secret).def("list_actions", declare_actions);
    models.def("question", declare_question).def("guess", declare_guess);
    models.def("secret_replay",
               [](BuiltModel& built) { built.model.schedule().game().secret_replay(); });
    models.def("words", declare_words).def("shown", declare_shown);
    models.def("explain", [](BuiltModel& built, std::string goal, std::string rules) {
        built.model.schedule().game().explain(std::move(goal), std::move(rules));
    });
    models.def("bookkeeping", [](BuiltModel& built, const Shape& type) {
        built.model.schedule().game().bookkeeping({type.type});
    });
    models.def("announces", [](BuiltModel& built, const Shape& event) {
        built.model.schedule().game().announces(event.type);
    });
}

}  // namespace takt::python
