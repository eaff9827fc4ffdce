#include "simulation/second_run.hpp"

#include "comparison/differences.hpp"
#include "simulation/simulation_state.hpp"
#include "text/words.hpp"

#include <thread>

namespace takt::detail {
namespace {

/// Puts a column's pages in the opposite order of addresses to the original's, and copies what its
/// rows own from last to first, so that a rule which goes by addresses is likely to show it.
void turn_round(Column& column, const Column& original) {
    std::vector<std::uint32_t> numbers;
    std::vector<Shared<Page>> pages;
    for (std::uint32_t number = 0; number != column.page_count(); ++number) {
        if (const Page* page = column.page(number)) {
            numbers.push_back(number);
            pages.push_back(
                Page::make(*page->type, column.page_count() == 1 ? page->shape() : Page::Shape{}));
        }
    }
    std::ranges::sort(numbers, std::greater{},
                      [&](std::uint32_t number) { return original.page(number); });
    std::ranges::sort(pages, std::less{}, &Shared<Page>::get);
    for (std::size_t i = 0; i != numbers.size(); ++i) {
        const Page& source = *column.page(numbers[i]);
        for (std::uint32_t slot = page_slots; slot-- != 0;) {
            if (source.has(slot)) {
                pages[i]->insert(slot, source.row(slot));
            }
        }
        column.swap_page(numbers[i], pages[i]);
    }
}

Simulation reloaded(const Simulation& sim) {
    const SimulationState& state = state_of(sim);
    const bool is_serial =
        state.options.threads == 1 || state.world.entity_count() < state.options.parallel_from;
    Options options = SimulationState::for_rerun(state.options);
    options.threads = is_serial ? 0 : 1;
    options.parallel_from = 0;
    Simulation copy = SimulationState::make(state.plan, state.world, options);
    copy.load(Archive::from_bytes(sim.save()));
    WorldData& world = writable(storage_of(state_of(copy).world));
    for (std::size_t slot = 0; slot != world.stores().size(); ++slot) {
        Store& store = world.write(static_cast<Slot>(slot));
        if (const Store* original = storage_of(state.world)->find(info_of(store.type), store.tag)) {
            turn_round(store.column, original->column);
        }
    }
    return copy;
}

/// Two runs in one second would agree on `time(nullptr)`. Later ticks are caught as seconds go by.
void wait_for_the_next_second() {
    using namespace std::chrono;
    std::this_thread::sleep_until(floor<seconds>(system_clock::now()) + 1s + 15ms);
}

/// The first thing that two runs did differently.
struct Finding {
    const Credit* credit = nullptr;
    std::string detail;
};

Finding compare(const Trace& first, const Trace& second, const World& world) {
    const auto alike = [](const TracedDeed& a, const TracedDeed& b) {
        return a.credit.run == b.credit.run && a.credit.origin == b.credit.origin &&
               a.credit.author == b.credit.author;
    };
    const auto same = [&](const TracedDeed& a, const TracedDeed& b) {
        return alike(a, b) && a.credit.actor == b.credit.actor && a.text == b.text;
    };
    const Parting deeds = find_parting<TracedDeed>(first.deeds, second.deeds, same, alike);
    const Parting writes = find_parting(first.writes, second.writes);
    const auto when = [](const Credit& credit) {
        return std::pair{credit.run, credit.rank >= first_set_rank};
    };
    if (deeds.culprit() != nullptr &&
        (writes.culprit() == nullptr ||
         when(deeds.culprit()->credit) <= when(writes.culprit()->credit))) {
        const auto text = [](const TracedDeed* deed) {
            return deed == nullptr
                       ? "nothing"
                       : deed->text + (deed->credit.actor
                                           ? " for " + takt::to_string(deed->credit.actor)
                                           : "");
        };
        return {&deeds.culprit()->credit,
                "first " + text(deeds.first) + ", then " + text(deeds.second)};
    }
    Divergence divergence;
    blame(writes, world, divergence);
    return writes.culprit() == nullptr
               ? Finding{}
               : Finding{&writes.culprit()->credit,
                         divergence.fields.empty() ? "" : to_string(divergence.fields.front())};
}

Explanation explain(const Plan& plan, const Finding& finding) {
    const Credit& by = *finding.credit;
    const Rule& rule = *std::ranges::find(plan.rules, by.author, &Rule::name);
    return {Code::nondeterministic,
            label_of(rule) + " did something else when the tick was run again",
            rule.name,
            rule.where,
            finding.detail,
            std::string{by.stage},
            std::string{by.origin},
            by.actor};
}

}  // namespace

void run_twice(Simulation& sim, Duration elapsed, TickReport& report) {
    SimulationState& state = state_of(sim);
    Simulation again = reloaded(sim);
    Trace first{true};
    state.work().runner->trace_to(&first);
    state.guarded([&] { state.run_stages(elapsed, report); });
    if (!std::exchange(state.has_waited, true)) {
        wait_for_the_next_second();
    }
    state_of(again).trace = std::make_unique<Trace>(true);
    state_of(again).keeps_trace = true;
    const TickReport& repeated = again.tick(elapsed);

    Finding finding = compare(first, *state_of(again).trace, state.world);
    const auto [turn, other] = std::mismatch(
        report.turns.begin(), report.turns.end(), repeated.turns.begin(), repeated.turns.end(),
        [](const SystemTurn& a, const SystemTurn& b) { return a.code == b.code; });
    Credit by_turn;
    if (finding.credit == nullptr && turn != report.turns.end()) {
        by_turn.stage = turn->stage;
        by_turn.origin = by_turn.author = turn->system;
        finding = {&by_turn, "its turn was first " + to_string(turn->code) + ", then " +
                                 to_string(other->code)};
    }
    if (finding.credit != nullptr) {
        report.failures.push_back(explain(*state.plan, finding));
    } else if (again.hash() != state.world.hash()) {
        const Readers readers = readers_of(*state.plan);
        Explanation& failure = report.failures.emplace_back();
        failure.code = Code::nondeterministic;
        failure.reason = "the tick gave another world when it was run again";
        failure.detail = join(differing_types(part_hashes_of(state.world, readers),
                                              part_hashes_of(again.world(), readers)));
    }
    if (state.trace) {
        state.trace->append(std::move(first));
    }
}

}  // namespace takt::detail
