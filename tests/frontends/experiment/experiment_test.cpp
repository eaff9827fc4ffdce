// The library behind `takt run` and `takt sweep`, called as a program would. The tests of the
// command cover its options one by one.

#include "models.hpp"
#include "support/toys.hpp"

#include <takt/experiment.hpp>
#include <takt/platform.hpp>

#include <fstream>

namespace test {
namespace {

/// A path whose file is removed with it.
struct ScratchFile : takt::platform::TemporaryPath {
    explicit ScratchFile(const char* text = nullptr)
        : TemporaryPath{std::filesystem::temp_directory_path()} {
        if (text != nullptr) {
            std::ofstream{path()} << text;
        }
    }

    [[nodiscard]] std::string text() const {
        return takt::platform::File::open_to_read(path()).read_all();
    }
};

TEST_CASE("a run loads a population and writes its metrics when it is finished") {
    const ScratchFile people{"name,coins\nann,3\nbob,4\n"};
    const ScratchFile panel;
    takt::Run run{takt::models::wealth(),
                  {.ticks = 4,
                   .populations = {{"Purse", people.path()}},
                   .panels = {{"Purse", panel.path()}},
                   .every = 4}};
    REQUIRE(run.step()->tick == 1);
    CHECK(run.progress() == 0.25);
    CHECK(!std::filesystem::exists(panel.path()));
    const takt::RunResult result = run.finish();
    CHECK(result.ticks == 4);
    CHECK(result.metrics.at(1).second.as<std::int64_t>() == 7);
    // Each of two agents pays the other one coin.
    CHECK(panel.text() == "tick,id,name,coins\n4,#0,ann,3\n4,#1,bob,4\n");
    CHECK_ERROR(run.finish(), "finished already");
}

TEST_CASE("a run that is not finished leaves its files as they were") {
    const ScratchFile metrics{"old"};
    takt::Run{takt::models::wealth(), {.metrics = metrics.path()}}.step();
    CHECK(metrics.text() == "old");
}

TEST_CASE("a run counts rejections by reason") {
    const ScratchFile inputs{"from,to,amount\nann,bob,1\nann,bob,1000000\nann,bob,1000000\n"};
    const takt::RunResult result =
        takt::Run{takt::models::bank(), {.inputs = takt::InputFile{inputs.path()}}}.finish();
    CHECK(result.accepted == 1);
    REQUIRE(result.reasons.size() == 1);
    CHECK(result.reasons[0].count == 2);
    CHECK(result.reasons[0].first_tick == 2);
}

TEST_CASE("a sweep that its caller stops goes on where it left off") {
    const ScratchFile out;
    takt::SweepOptions options{.out = out.path(),
                               .seeds = 3,
                               .variations = {{"agents", {"2", "5"}}},
                               .ticks = 2,
                               .threads = 1};
    options.on_progress = [](std::uint64_t done, std::uint64_t runs) {
        if (done == 2) {
            throw takt::Error{"stopped at 2 of " + std::to_string(runs)};
        }
    };
    CHECK_ERROR(takt::sweep(takt::models::wealth(), options), "stopped at 2 of 6");
    const takt::SweepResult result = takt::sweep(takt::models::wealth(), options);
    CHECK(result.kept == 2);
    CHECK(std::ranges::count(out.text(), '\n') == 7);

    const ScratchFile page;
    takt::write_report({{out.path()}, page.path()});
    CHECK_CONTAINS(page.text(), "A sweep of wealth");
}

TEST_CASE("options that the command could not give are refused") {
    const takt::Model model = takt::models::wealth();
    const ScratchFile out;
    CHECK_ERROR(takt::sweep(model, {.out = out.path(), .seeds = 0}), "1 to 10,000,000 seeds");
    CHECK_ERROR(takt::sweep(model, {.out = out.path(), .variations = {{"agents", {}}}}),
                "no values to try");
    CHECK_ERROR(takt::Run(model, {.every = 0}), "at least 1");
    CHECK_ERROR(takt::parameters_with(model, {{"agent", "1"}}), "the nearest is \"agents\"");
}

TEST_CASE("from_json reads what to_json writes") {
    takt::Simulation sim{takt::Schedule{}};
    const takt::Entity ann = sim.spawn("ann");
    using Amount = takt::Decimal<8>;
    for (const takt::Value& value :
         {takt::Value::of(Link{ann}), takt::Value::of(Link{}),
          takt::Value::of(Amount::parse("123456789012345.00000001")),
          takt::Value::of(std::vector{1.5, std::numeric_limits<double>::infinity()})}) {
        CHECK(takt::from_json(value.type(), takt::to_json(value), &sim.world()) == value);
    }
    CHECK(takt::from_json(takt::type_of<Link>(), R"({"to":"ann"})", &sim.world()).as<Link>().to ==
          ann);
    CHECK_ERROR(takt::from_json(takt::type_of<Purse>(), R"({"coins":1.5})"),
                "coins: \"1.5\" is not a whole number");
}

TEST_CASE("from_text reads a list without brackets") {
    using Numbers = std::vector<int>;
    CHECK(takt::from_text(takt::type_of<Numbers>(), "1, 2,3").as<Numbers>() == Numbers{1, 2, 3});
}

}  // namespace
}  // namespace test
