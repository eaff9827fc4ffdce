#include "frontends/lua/scripted.hpp"
#include "models.hpp"

#include <takt/bundled_libraries.hpp>

#include <fstream>
#include <set>

namespace test {
namespace {

TEST_CASE("the smallest model gives the metrics in its header") {
    const takt::Model model = takt::load_script(TAKT_SOURCE "/conformance/first.lua");
    Simulation sim = model.start();
    for (int i = 0; i != 3; ++i) {
        sim.tick();
    }
    std::vector<std::int64_t> metrics;
    for (const takt::Value& value : model.measure(sim.world())) {
        metrics.push_back(value.as<std::int64_t>());
    }
    CHECK(metrics == std::vector<std::int64_t>{10, 9, 6});
    CHECK(
        (model.name() == "first" && model.help_of("rent") == "coins that a tenant pays each tick"));
}

TEST_CASE("a mistake in a declaration is refused with its file and line") {
    for (const auto& [source, message] :
         {std::pair{"x = = 1", "m.lua:2: unexpected symbol"},
          {"takt.component('A', {x = 'i33'})",
           R"(m.lua:2: takt.component: there is no type "i33": the nearest is "i32")"},
          {"takt.component('A', {x = 'vector<i32'})", "is not a type"},
          {"takt.component('A') takt.record('A')", R"(there is a type "A" already)"},
          {"takt.table('T', {a = 'i32', b = 'i32'}, 'i32')", "a key's fields need an order"},
          {"takt.system('s', {stag = 'late'}, print)",
           R"(there is no option "stag": the nearest is "stage")"},
          {"takt.system('s', {})", "expected a function, but got nothing"},
          {"takt.each('s', {reads = {'B'}}, print)", R"(m.lua:2: takt.each: there is no type "B")"},
          {"takt.system('s', {before = {'a', nil, 'b'}}, print)", "with no holes"},
          {"takt.param('p', {})", "give { type = "},
          {"takt.setup(print) takt.setup(print)", "a script has one takt.setup"},
          {"takt.use('leger')", R"(m.lua:2: there is no library "leger": the nearest is "ledger")"},
          {"takt.extend('bnak')", R"(the nearest is "bank")"},
          {"require('../secret')", "require takes a name"},
          {"require('m')", "requires itself"},
          {"takt.setup(function(world) world:require(true) end)", "ends with the reason"},
          {"takt.system('s', print) takt.system('s', print)", "(m.lua:2) has the same name"}}) {
        CAPTURE(source);
        const std::string on_line_two = std::string{"\n"} + source;
        CHECK_ERROR(PlayResult(on_line_two), message);
    }
}

TEST_CASE("parameters take their types from their defaults, and can be checked") {
    const takt::Model model = scripted(R"(takt.enum("Mood", {"calm", "wild"})
        takt.param("rate", 0.5) takt.param("prices", {1, 2.5}) takt.param("n", 3, "count",
          {at_start = true})
        takt.param("mood", "wild", nil, {type = "Mood"})
        takt.check(function(params) assert(params.rate <= 1, "rate must be at most 1") end)
        takt.ends_when(function(world) return world.tick >= world.params.n end))");
    CHECK(takt::to_json(model.defaults()) ==
          R"({"rate":0.5,"prices":[1,2.5],"n":3,"mood":"wild"})");
    CHECK(model.read_of("n") == takt::Read::at_start);
    takt::Value parameters = model.defaults();
    parameters.edit()["rate"].parse("2");
    CHECK_ERROR(model.start({}, parameters), "rate must be at most 1");
    Simulation sim = model.start();
    while (!model.has_ended(sim.world())) {
        sim.tick();
    }
    CHECK(sim.world().tick() == 3);
}

TEST_CASE("a script trades through the ledger and the market") {
    const PlayResult played{
        R"(local ledger = takt.use("ledger", {"wheat"}) local market = takt.use("market")
        takt.setup(function(world)
          world:spawn("pit", {[market.Market] = {good = "wheat"}})
          world:spawn("mill", {Account = {balance = 100}})
          world:apply(ledger.Issue, {to = world:spawn("farm", {Account = {}}), amount = 9,
            asset = "wheat"})
        end)
        takt.system("trade", function(ctx)
          local pit = ctx:find("pit")
          ctx:propose(ctx:find("farm")):apply(market.LimitOrder, {market = pit, side = "sell",
            price = 2.5, quantity = 9})
          ctx:propose(ctx:find("mill")):apply(market.MarketOrder, {market = pit, side = "buy",
            quantity = 3})
          ctx:propose():add(ctx:find("mill"), "Account", "balance", 1)
        end)
        takt.metric("farm", function(w) return ledger.holding(w, w:find("farm")).balance end)
        takt.metric("left", function(w) return market.book(w, w:find("pit"),
          "sell")[1].quantity end)
        takt.metric("issued", function(w) return ledger.audit(w)[1].issued end))"};
    CHECK(played.metrics() == "7.5 6 100");
    CHECK_CONTAINS(played.troubles().at(0), R"(which system "ledger" owns)");
}

TEST_CASE("a script on top of a model in C++ uses its types, parameters and saves") {
    Simulation plain = takt::models::wealth().start();
    const takt::Model taxed = scripted(R"(takt.extend("wealth")
        takt.each("levy", {stage = "late", writes = {"Purse"}}, function(purse, _, ctx)
          purse.coins = purse.coins + ctx.params.coins
        end)
        takt.metric("people", function(world) return world:count("Purse") end))");
    Simulation sim = taxed.resume(takt::Archive::from_bytes(plain.save()));
    sim.tick();
    CHECK(taxed.metric_names() == std::vector<std::string>{"gini", "total", "people"});
    CHECK(taxed.measure(sim.world(), 1).as<std::int64_t>() == 20'000);
    CHECK(taxed.start().hash() == plain.hash());
}

TEST_CASE("wolves and sheep are born and die, and no sheep is eaten twice") {
    const takt::ScriptHost host{{}, takt::bundled_libraries()};
    const takt::Model model =
        takt::load_script(TAKT_SOURCE "/models/predation/predation.lua", host);
    takt::Value parameters = model.defaults();
    for (const auto& [name, value] :
         {std::pair{"side", "12"}, {"sheep", "70"}, {"wolves", "12"}, {"meal", "6"}}) {
        parameters.edit()[name].parse(value);
    }
    Simulation sim = model.start(quiet(), parameters);
    std::ostringstream replay;
    sim.record(replay);
    const auto all = [&](const char* name) {
        const std::vector<takt::Type> types = sim.world().types(takt::Role::component);
        const auto type = std::ranges::find(types, name, &takt::Type::name);
        return type == types.end() ? std::vector<Entity>{} : sim.world().entities(*type);
    };
    std::set<Entity> sheep;
    std::set<Entity> wolves;
    std::size_t contests = 0;
    for (int tick = 0; tick != 25; ++tick) {
        const takt::TickReport& report = sim.tick();
        REQUIRE(report.failures.empty());
        contests += static_cast<std::size_t>(
            std::ranges::count(report.rejections, Code::gone, &takt::Explanation::code));
        std::ranges::copy(all("Sheep"), std::inserter(sheep, sheep.end()));
        std::ranges::copy(all("Wolf"), std::inserter(wolves, wolves.end()));
        if (tick == 0) {
            for (std::uint32_t index = 0; index != 70; ++index) {
                sheep.insert({index, 0});
            }
        }
    }
    CHECK((contests > 0 && sheep.size() > 70 && wolves.size() > 12 &&
           all("Wolf").size() < wolves.size()));
    CHECK(model.measure(sim.world(), 2).as<std::int64_t>() ==
          static_cast<std::int64_t>(sheep.size() - all("Sheep").size()));

    sim.stop_recording();
    const takt::Archive archive = takt::Archive::from_bytes(replay.str());
    CHECK(takt::verify(archive, takt::load_script(archive, host).rules()).ok());
}

TEST_CASE("the stubs for the language server name every function of takt") {
    std::ostringstream stubs;
    stubs << std::ifstream{TAKT_SOURCE "/frontends/lua/stubs/takt.lua"}.rdbuf();
    std::istringstream names{
        evaluated("local s = '' for name in pairs(takt) do s = s .. name .. ' ' end return s")};
    int count = 0;
    for (std::string name; names >> name; ++count) {
        CHECK(contains(stubs.str(), "\nfunction takt." + name + '('));
    }
    CHECK(count > 25);
}

}  // namespace
}  // namespace test
