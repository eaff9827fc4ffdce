#include "reference/draw.hpp"

namespace reference {
namespace {

namespace gen = rc::gen;

rc::Gen<int> number(int low, int high) {
    return gen::resize(100, gen::inRange(low, high + 1));
}

rc::Gen<bool> one_in(int count) {
    return gen::map(number(1, count), [count](int drawn) { return drawn == count; });
}

template <class T>
rc::Gen<T> up_to(T last) {
    return gen::cast<T>(number(0, static_cast<int>(last)));
}

rc::Gen<int> amount() {
    return gen::weightedOneOf<int>(
        {{2, gen::just(0)}, {6, number(-3, 14)}, {3, number(-100, 100)}});
}

rc::Gen<Who> who() {
    return gen::build<Who>(
        gen::set(
            &Who::kind,
            gen::weightedElement<Who::Kind>(
                {{12, Who::original}, {1, Who::successor}, {1, Who::newcomer}, {6, Who::spawned}})),
        gen::set(&Who::number, up_to(cast.size() - 1)));
}

/// Takes out the combinations that do not compile.
Step valid_utf8(Step step) {
    const bool sums = step.verb == Verb::add || step.verb == Verb::subtract;
    step.sort = sums && step.sort == Sort::link ? Sort::plain : step.sort;
    step.part = sums && step.part == Part::row ? Part::x : step.part;
    if (step.verb == Verb::insert || step.verb == Verb::remove || step.sort == Sort::link) {
        step.part = Part::row;
    }
    return step;
}

rc::Gen<Step> step() {
    const auto verb = gen::weightedElement<Verb>({{5, Verb::add},
                                                  {3, Verb::subtract},
                                                  {8, Verb::set},
                                                  {3, Verb::insert},
                                                  {2, Verb::remove},
                                                  {3, Verb::spawn},
                                                  {1, Verb::destroy},
                                                  {2, Verb::require},
                                                  {2, Verb::require_unchanged},
                                                  {2, Verb::emit},
                                                  {2, Verb::apply}});
    return gen::map(
        gen::build<Step>(gen::set(&Step::verb, verb), gen::set(&Step::sort, up_to(Sort::book)),
                         gen::set(&Step::part, up_to(Part::y)), gen::set(&Step::who, who()),
                         gen::set(&Step::other, who()), gen::set(&Step::key, number(0, 3)),
                         gen::set(&Step::a, amount()), gen::set(&Step::b, amount()),
                         gen::set(&Step::if_alive, one_in(4)),
                         gen::set(&Step::comparison, up_to(takt::Is::at_least))),
        valid_utf8);
}

rc::Gen<Tick> tick() {
    const auto script = gen::build<Script>(
        gen::set(&Script::source, up_to(Source::later)),
        gen::set(&Script::actor, up_to(cast.size() - 1)),
        gen::set(&Script::priority, gen::weightedElement<int>({{8, 0}, {1, -1}, {1, 2}})),
        gen::set(&Script::valid, gen::map(one_in(30), std::logical_not{})),
        gen::set(&Script::steps, gen::resize(4, gen::container<std::vector<Step>>(step()))));
    return gen::build<Tick>(gen::set(&Tick::scripts, gen::container<std::vector<Script>>(script)),
                            gen::set(&Tick::first_throws, one_in(8)));
}

Scenario draw_scenario(std::size_t ticks, bool retunes) {
    Scenario scenario;
    for (int number_of_sort = 0; number_of_sort <= static_cast<int>(Sort::book); ++number_of_sort) {
        const auto sort = static_cast<Sort>(number_of_sort);
        for (std::uint32_t i = 0; i != (sort == Sort::pool ? 1 : cast.size()); ++i) {
            if (!*one_in(6)) {
                const Row row =
                    sort == Sort::link ? Row{0, 0, {cast[0], 0}} : Row{*amount(), *amount()};
                scenario.rows[{sort, sort < Sort::pool ? cast[i] : i}] = row;
            }
        }
    }
    scenario.floor = *number(-80, -10);
    scenario.ceiling = *number(40, 120);
    for (const char* system : {"grow", "swell", "shrink", "meddle"}) {
        if (*one_in(4)) {
            scenario.left_out.insert(system);
        }
    }
    scenario.ticks = *gen::container<std::vector<Tick>>(ticks, tick());
    Tuning tuning;
    for (Tick& each : scenario.ticks) {
        if (&each == scenario.ticks.data() || (retunes && *one_in(5))) {
            tuning = {*number(0, 9), *number(0, 30), tuning.drift, *one_in(2)};
        }
        tuning.drift = retunes && *one_in(4) ? *number(-9, 9) : tuning.drift;
        each.tuning = tuning;
    }
    return scenario;
}

}  // namespace

rc::Gen<Scenario> scenarios(std::size_t ticks, bool retunes) {
    return gen::exec([=] { return draw_scenario(ticks, retunes); });
}

}  // namespace reference
