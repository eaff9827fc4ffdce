#include "reference/scenario.hpp"
#include "support/catch.hpp"

#include <rapidcheck.h>

#include <set>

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
Step well_formed(Step step) {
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
        well_formed);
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

Scenario draw_scenario() {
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
    scenario.rated = *one_in(2);
    scenario.ticks = *gen::container<std::vector<Tick>>(3, tick());
    return scenario;
}

TEST_CASE("the engine agrees with the reference interpreter on 1, 2 and 8 threads", "[reference]") {
    std::set<std::string> last_words;
    REQUIRE(rc::check([&] {
        const Scenario scenario = *gen::exec(draw_scenario);
        const std::vector<Trace> expected = interpret(scenario);
        const EngineRun alone = run_on_engine(scenario, 1, false);
        RC_ASSERT(alone.traces == expected);
        for (const unsigned threads : {2U, 8U}) {
            const EngineRun parallel = run_on_engine(scenario, threads, threads == 2);
            RC_ASSERT(parallel.traces == expected);
            RC_ASSERT(parallel.hash == alone.hash);
        }
        for (const Trace& trace : expected) {
            for (const std::string& entry : trace) {
                last_words.insert(entry.substr(entry.rfind(' ') + 1));
            }
        }
    }));

    // The scenarios are only worth as much as they reach.
    for (const Code code :
         {Code::none, Code::requirement, Code::changed, Code::invariant, Code::constraint,
          Code::refused, Code::dropped, Code::write_conflict, Code::overflow, Code::does_not_fit,
          Code::absent, Code::present, Code::gone, Code::name_taken, Code::not_owner,
          Code::owner_refused, Code::threw, Code::dependency_failed}) {
        CAPTURE(code);
        CHECK(last_words.contains(to_string(code)));
    }
}

}  // namespace
}  // namespace reference
