#include "reference/engine_types.hpp"

namespace reference::engine {
namespace {

using takt::UpdateSet;

template <class T, class Place>
void write_row(UpdateSet& set, const Step& step, const Place& place, const T& row) {
    if (step.verb == Verb::set) {
        set.set(place, row);
    } else if (step.verb == Verb::insert) {
        set.insert(place, row);
    } else if (step.verb == Verb::remove) {
        set.remove<T>(place);
    } else if (step.verb == Verb::require) {
        set.require(place, step.comparison, row, "as scripted");
    } else {
        set.require_unchanged<T>(place);
    }
}

template <class T, class Place>
void write_pair(UpdateSet& set, const Step& step, const Place& place) {
    const auto field = step.part == Part::x ? &T::x : &T::y;
    if (step.part == Part::row) {
        write_row(set, step, place,
                  T{static_cast<std::int8_t>(step.a), static_cast<std::int8_t>(step.b)});
    } else if (step.verb == Verb::add) {
        set.add(place, field, step.a);
    } else if (step.verb == Verb::subtract) {
        set.subtract(place, field, step.a);
    } else if (step.verb == Verb::set) {
        set.set(place, field, step.a);
    } else if (step.verb == Verb::require) {
        set.require(place, field, step.comparison, step.a, "as scripted");
    } else {
        set.require_unchanged(place, field);
    }
}

template <class Place>
void write_on_entity(UpdateSet& set, const Step& step, const Place& place, Entity other) {
    if (step.verb == Verb::destroy) {
        set.destroy(place);
    } else if (step.sort == Sort::plain) {
        write_pair<Plain>(set, step, place);
    } else if (step.sort == Sort::paired) {
        write_pair<Paired>(set, step, place);
    } else if (step.sort == Sort::owned) {
        write_pair<Owned>(set, step, place);
    } else if (step.sort == Sort::merged) {
        write_pair<Merged>(set, step, place);
    } else {
        write_row(set, step, place, Link{{other}});
    }
}

}  // namespace

void write(UpdateSet& set, const Script& script) {
    set.set_priority(script.priority);
    set.require(script.valid, "as scripted");
    std::vector<Entity> spawned;
    for (const Step& step : script.steps) {
        const Entity entity = step.who.among(spawned);
        const Entity other = step.other.among(spawned);
        if (step.verb == Verb::spawn) {
            spawned.push_back(set.spawn(name_for(step.key)));
        } else if (step.verb == Verb::emit) {
            set.emit(Echo{entity, step.key});
        } else if (step.verb == Verb::apply) {
            set.apply(Move{entity, other, step.a});
        } else if (step.verb != Verb::destroy && step.sort == Sort::pool) {
            write_pair<Pool>(set, step, takt::resource);
        } else if (step.verb != Verb::destroy && step.sort == Sort::book) {
            write_pair<Page>(set, step, Book::row(step.key));
        } else if (step.if_alive) {
            write_on_entity(set, step, takt::if_alive(entity), other);
        } else {
            write_on_entity(set, step, entity, other);
        }
    }
}

}  // namespace reference::engine
