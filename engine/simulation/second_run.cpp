#include "simulation/second_run.hpp"

#include "persistence/comparison/differences.hpp"
#include "simulation/simulation_state.hpp"

#include <takt/text.hpp>

#include <thread>

namespace takt::detail {
namespace {

/// Reallocates a column's pages in the reverse address order of `original`, and copies its rows
/// from last to first, so that a rule which depends on addresses is likely to behave differently.
void reverse_addresses(Column& column, const Column& original) {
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
            reverse_addresses(store.column, original->column);
        }
    }
    return copy;
}

/// Keeps the first two runs from agreeing on `time(nullptr)`. Later ticks rely on time passing.
void wait_for_the_next_second() {
    using namespace std::chrono;
    std::this_thread::sleep_until(floor<seconds>(system_clock::now()) + 1s + 15ms);
}

/// The first thing that two runs did differently.
struct Finding {
    const Attribution* attribution = nullptr;
    std::string detail;
};

Finding compare(const Trace& first, const Trace& second, const World& world) {
    const auto alike = [](const TracedUpdate& a, const TracedUpdate& b) {
        return a.attribution.run == b.attribution.run &&
               a.attribution.origin == b.attribution.origin &&
               a.attribution.author == b.attribution.author;
    };
    const auto same = [&](const TracedUpdate& a, const TracedUpdate& b) {
        return alike(a, b) && a.attribution.actor == b.attribution.actor && a.text == b.text;
    };
    const TraceMismatch updates =
        find_mismatch<TracedUpdate>(first.updates, second.updates, same, alike);
    const TraceMismatch writes = find_mismatch(first.writes, second.writes);
    const auto when = [](const Attribution& attribution) {
        return std::pair{attribution.run, attribution.rank >= first_set_rank};
    };
    if (updates.culprit() != nullptr &&
        (writes.culprit() == nullptr ||
         when(updates.culprit()->attribution) <= when(writes.culprit()->attribution))) {
        const auto text = [](const TracedUpdate* update) {
            return update == nullptr
                       ? "nothing"
                       : update->text + (update->attribution.actor
                                             ? " for " + takt::to_string(update->attribution.actor)
                                             : "");
        };
        return {&updates.culprit()->attribution,
                "first " + text(updates.first) + ", then " + text(updates.second)};
    }
    Divergence divergence;
    blame(writes, world, divergence);
    return writes.culprit() == nullptr
               ? Finding{}
               : Finding{&writes.culprit()->attribution,
                         divergence.fields.empty() ? "" : to_string(divergence.fields.front())};
}

Explanation explain(const Plan& plan, const Finding& finding) {
    const Attribution& by = *finding.attribution;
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
    Attribution by_turn;
    if (finding.attribution == nullptr && turn != report.turns.end()) {
        by_turn.stage = turn->stage;
        by_turn.origin = by_turn.author = turn->system;
        finding = {&by_turn, "its turn was first " + to_string(turn->code) + ", then " +
                                 to_string(other->code)};
    }
    if (finding.attribution != nullptr) {
        report.failures.push_back(explain(*state.plan, finding));
    } else if (again.hash() != state.world.hash()) {
        const MailboxReaders readers = readers_of(*state.plan);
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
