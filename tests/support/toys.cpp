#include "support/toys.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/ostream_sink.h>

namespace test {
namespace {

Schedule with_scripts(Schedule schedule, std::shared_ptr<std::vector<Fill>> fills) {
    schedule.translate("script",
                       [fills = std::move(fills)](UpdateSet& set, const Scripted& action) {
                           fills->at(action.index)(set);
                       });
    return schedule;
}

}  // namespace

takt::Options quiet(std::ostream* log) {
    auto logger = std::make_shared<spdlog::logger>("test");
    if (log != nullptr) {
        logger->sinks().push_back(std::make_shared<spdlog::sinks::ostream_sink_mt>(*log));
    }
    return {.logger = logger};
}

Bench::Bench(Schedule schedule, takt::Options options)
    : sim{with_scripts(std::move(schedule), fills_), std::move(options)} {}

Codes Bench::run(std::vector<Fill> fills) {
    *fills_ = std::move(fills);
    for (std::uint32_t i = 0; i != fills_->size(); ++i) {
        sim.submit(Scripted{i});
    }
    report = sim.tick();
    Codes codes;
    for (const takt::Receipt& receipt : report.receipts) {
        CHECK(receipt.accepted == (receipt.code == Code::none));
        codes.push_back(receipt.code);
    }
    return codes;
}

void Bench::edit(const Fill& fill) {
    REQUIRE(sim.edit(fill).reason.empty());
}

Schedule no_overdraft() {
    Schedule schedule;
    schedule.invariant("no overdraft", [](const Purse& purse) { return purse.coins >= 0; });
    return schedule;
}

Fill pay(Entity from, Entity to, std::int64_t coins) {
    return [=](UpdateSet& set) {
        set.subtract(from, &Purse::coins, coins);
        set.add(to, &Purse::coins, coins);
    };
}

std::string turns_of(const takt::TickReport& report) {
    std::string text;
    for (const takt::SystemTurn& turn : report.turns) {
        text.append(text.empty() ? "" : " ").append(turn.system);
        text += turn.code == Code::none ? "" : ':' + to_string(turn.code);
    }
    return text;
}

std::string refusal_of(const Schedule& schedule) {
    return error_of([&] { return Simulation{schedule, quiet()}; });
}

takt::Options threaded(unsigned threads) {
    takt::Options options = quiet();
    options.threads = threads;
    options.parallel_from = 0;
    return options;
}

std::string json_of(const takt::World& world) {
    std::ostringstream out;
    takt::write_json(out, world);
    return out.str();
}

}  // namespace test
