#include "frontends/lua/scripted.hpp"
#include "models.hpp"

#include <takt/bundled_libraries.hpp>

#include <thread>

namespace test {
namespace {

using Names = std::vector<std::string>;

const std::string walker_types = R"(
    takt.component("Position", { x = "i32" })
    takt.param("start", 0)
    takt.setup(function(world) world:spawn("ann", { Position = { x = world.params.start } }) end)
    takt.metric("x", function(world) return world:get(world:find("ann"), "Position").x end)
)";

std::string walk(const std::string& step, const std::string& options = "") {
    return "takt.each('walk', { writes = {'Position'}, " + options +
           "}, function(p) p.x = " + step + " end)\n";
}

struct Walker {
    explicit Walker(const std::string& rules = walk("p.x + 1"))
        : model{scripted(walker_types + rules)}, sim{model.start(quiet(&log))} {}

    /// Reloads, and ticks once.
    takt::ReloadReport reload(const std::string& source, const std::string& name = "") {
        sim.reload_string(source, name);
        return sim.tick().reloads.at(0);
    }

    [[nodiscard]] std::string metric(std::size_t number = 0) const {
        return to_string(sim.model()->measure(sim.world(), number));
    }

    [[nodiscard]] Names order() const {
        Names names;
        for (const takt::PlannedSystem& system : sim.systems()) {
            names.push_back(system.name);
        }
        return names;
    }

    std::ostringstream log;
    takt::Model model;
    Simulation sim;
};

TEST_CASE("a body that is swapped keeps its id, its place and its data") {
    Walker walker{walk("p.x + 1") +
                  "takt.each('double', { writes = {'Position'} }, function(p) p.x = p.x * 2 end)"};
    const auto id = walker.sim.id_for("walk");
    walker.sim.tick();
    const takt::ReloadReport result = walker.reload(walk("p.x + 10"));
    CHECK((result.applied && result.added.empty() && result.renewed.empty() &&
           result.removed.empty()));
    CHECK(walker.metric() == "24");
    CHECK((id && walker.sim.id_for("walk") == id));
    CHECK(walker.order() == Names{"walk", "double"});
    CHECK(walker.sim.tick().reloads.empty());
    CHECK(walker.sim.world().entity_count() == 1);
}

TEST_CASE("a file whose systems have changed places leaves them where they were") {
    const std::string idle_system = "takt.system('idle', function() end)\n";
    Walker walker{walk("p.x + 1") + idle_system};
    walker.reload(walker_types + "takt.system('new', function() end)" + idle_system + walk("p.x"),
                  "m.lua");
    CHECK(walker.order() == Names{"walk", "idle", "new"});
}

TEST_CASE("a backlog outlives a new body, and not a new query") {
    const auto counter = [](const std::string& more) {
        return "takt.each('see', { reads = {'Position'}, changed = {'Position'}, " + more +
               "}, function(_, _, ctx) ctx:propose():add(takt.resource, 'Seen', 'n', 1) end)";
    };
    const bool renews = GENERATE(false, true);
    Walker walker{counter("every = 100") +
                  "takt.resource('Seen', { n = 'i64' })"
                  "takt.metric('seen', function(world) return world:resource('Seen').n end)"};
    const auto id = walker.sim.id_for("see");
    walker.sim.tick();
    const takt::ReloadReport result = walker.reload(counter(renews ? "stage = 'late'" : ""));
    CHECK(walker.metric(1) == (renews ? "0" : "1"));
    CHECK((walker.sim.id_for("see") != id) == renews);
    CHECK(result.renewed == (renews ? Names{"see"} : Names{}));
    CHECK(walker.metric() == "0");
}

TEST_CASE("systems come and go, and an id is never used twice") {
    Walker walker;
    const auto id = walker.sim.id_for("walk");
    walker.sim.disable("walk");
    CHECK(walker.reload(walker_types, "m.lua").removed == Names{"walk"});
    CHECK_FALSE(walker.sim.id_for("walk"));
    CHECK(walker.reload(walk("p.x + 5")).added == Names{"walk"});
    CHECK((walker.sim.id_for("walk") > id && walker.metric() == "5"));
    CHECK(walker.reload("takt.remove('walk')").removed == Names{"walk"});
    CHECK(walker.metric() == "5");
}

TEST_CASE("the latest reload of a name holds, whichever file it is in") {
    Walker walker;
    walker.reload(walk("p.x + 10") + "takt.system('extra', function() end)");
    walker.reload(walker_types + walk("p.x + 100"), "m.lua");
    CHECK(walker.metric() == "110");
    CHECK(walker.sim.id_for("extra"));
}

TEST_CASE(
    "a new resource and a new parameter start at their defaults, and set-up is not run again") {
    Walker walker;
    walker.sim.tick();
    const std::string more =
        "takt.resource('Wind', { v = 'i32' }, { v = 7 }) takt.param('gust', 3)"
        "takt.each('walk', { writes = {'Position'} }, function(p, _, ctx)"
        " p.x = p.x + ctx:resource('Wind').v * ctx.params.gust end)";
    CHECK(walker.reload(more).error.empty());
    CHECK(walker.metric() == "22");

    takt::Value parameters = walker.sim.model()->defaults();
    parameters.edit()["gust"].parse("1");
    walker.sim.model()->change_parameters(walker.sim, parameters);
    walker.reload("takt.param('other', { 1, 2 })");
    CHECK(walker.metric() == "29");
    walker.reload("takt.param('gust', 10)");
    CHECK(walker.metric() == "99");
}

TEST_CASE("rows migrate by field name, and a loss needs a migration") {
    Walker walker;
    const auto id = walker.sim.id_for("walk");
    walker.sim.tick();
    CHECK(walker.reload("takt.component('Position', { a = 'string', x = 'i64' })").migrated ==
          Names{"Position"});
    CHECK((walker.metric() == "2" && walker.sim.id_for("walk") == id));

    const std::string narrower = "takt.component('Position', { x = 'i16' })";
    CHECK_CONTAINS(walker.reload(narrower).error, "Position.a was stored, and no longer exists");
    CHECK(walker.metric() == "3");
    const auto migration = [&](const std::string& body) {
        return narrower +
               "takt.migrate('Position', { dropped = 'a', converted = { x = function(x, row) " +
               body + " end } })";
    };
    CHECK_CONTAINS(walker.reload(migration("error('no')")).error, "reload-2.lua:1: no");
    CHECK(walker.reload(migration("row.x = x * 10 return row")).applied);
    CHECK(walker.metric() == "41");
}

TEST_CASE("the rows of a type that is gone are thrown away only when the script says so") {
    Walker walker;
    CHECK_CONTAINS(walker.reload("-- nothing", "m.lua").error, "holds Position");
    CHECK(walker.reload("takt.forget('Position')", "m.lua").applied);
    CHECK(walker.sim.world().types(takt::Role::component).empty());
}

TEST_CASE("a reload that is refused changes nothing") {
    for (const auto& [source, message] :
         {std::pair<std::string, const char*>{"x = = 1", "reload-1.lua:1: unexpected symbol"},
          {walk("0", "after = 'b'") + "takt.system('b', { after = 'walk' }, print)", "has a cycle"},
          {walk("0") + walk("1"), "has the same name"},
          {"takt.model('other')", "cannot turn model \"m\" into \"other\""},
          {"takt.check(function() error('never') end)", "never"},
          {"while true do end", "steps"}}) {
        Walker walker;
        Simulation twin = walker.sim.fork();
        const takt::ReloadReport result = walker.reload(source);
        twin.tick();
        CHECK((!result.applied && walker.sim.hash() == twin.hash() &&
               walker.sim.save() == twin.save()));
        CHECK_CONTAINS(result.error, message);
        CHECK_CONTAINS(walker.log.str(), message);
    }
}

TEST_CASE("a queued action is migrated, and holds back a reload that would lose it") {
    const auto jump = [](const std::string& fields) {
        return "takt.record('Jump', { " + fields +
               " }) takt.translate('jump', 'Jump', function(set, jump, actor)"
               " set:add(actor, 'Position', 'x', jump.by) end)";
    };
    Walker walker{jump("by = 'i8'")};
    const auto submit = [&] {
        takt::Value action{walker.sim.rules().actions().at(0)};
        action.edit()["by"].parse("5");
        walker.sim.submit(walker.sim.world().find("ann"), action);
    };
    submit();
    CHECK(walker.reload(walker_types + jump("by = 'i32', a = 'bool'"), "m.lua").applied);
    submit();
    CHECK_CONTAINS(walker.reload("takt.remove('jump')").error, "the queue holds Jump");
    submit();
    CHECK_CONTAINS(walker.reload(walker_types + "takt.forget('Jump')", "m.lua").error,
                   "the queue holds");
    CHECK(walker.metric() == "15");
}

TEST_CASE("a parameter keeps a value that still fits, and a resource's new field has its start") {
    Walker walker{
        "takt.enum('K', {'a', 'b'}) takt.param('mode', 'b', '', { type = 'K' }) takt.resource('R', "
        "{ n = 'i8' }, { n = 3 })"
        "takt.metric('all', function(w) return w.params.mode .. w:resource('R').n .. "
        "(w:resource('R').q or '') end)"};
    takt::Value parameters = walker.model.defaults();
    parameters.edit()["mode"].parse("a");
    walker.model.change_parameters(walker.sim, parameters);
    walker.reload(
        "takt.enum('K', {'c', 'a', 'b'}) takt.resource('R', { n = 'i8', q = 'i8' }, { n = 4, q = 8 "
        "})");
    CHECK(walker.metric(1) == "a38");
}

TEST_CASE("a reload affects one simulation, and may come from any thread") {
    Walker walker;
    Simulation other = walker.sim.fork();
    std::thread editor{[&] {
        for (int i = 0; i != 5; ++i) {
            walker.sim.reload_string(walk("p.x"), "edit.lua");
        }
    }};
    for (std::size_t applied = 0; applied != 5;) {
        applied += walker.sim.tick().reloads.size();
    }
    editor.join();
    const std::string before = walker.metric();
    walker.sim.tick();
    other.tick();
    CHECK(walker.metric() == before);
    CHECK(to_string(walker.model.measure(other.world(), 0)) == "1");
}

TEST_CASE("a replay holds its reloads, and can be entered at any tick") {
    const takt::RecordOptions recording{
        GENERATE(takt::RecordOptions::Detail::inputs, takt::RecordOptions::Detail::full),
        GENERATE(0U, 1U, 3U)};
    Walker walker;
    std::ostringstream bytes;
    walker.sim.record(bytes, recording);
    std::vector<std::uint64_t> hashes{walker.sim.hash()};
    for (const std::string& source :
         Names{walk("p.x + 10"), "", "takt.component('Position', { x = 'i64', y = 'f64' })", "",
               "=", walk("p.x * 2", "stage = 'late'"), ""}) {
        walker.sim.spawn(takt::Value{walker.sim.world().types(takt::Role::component).at(0)});
        source.empty() ? void(walker.sim.tick()) : void(walker.reload(source));
        hashes.push_back(walker.sim.hash());
    }
    walker.sim.stop_recording();
    CHECK(walker.metric() == "200");

    const takt::Archive replay = takt::Archive::from_bytes(bytes.str());
    const takt::Model model = takt::load_script(replay);
    const takt::Comparison verdict = takt::verify(replay, model.rules());
    CHECK((verdict.ok() && verdict.ticks == 7 && takt::diff(replay, replay).ok()));
    for (std::uint64_t tick = 0; tick != hashes.size(); ++tick) {
        Simulation sim{model.rules(), quiet()};
        sim.load(replay, tick);
        CHECK(sim.hash() == hashes[tick]);
    }
}

TEST_CASE("a save holds the rules that reloads have made") {
    Walker walker{walk("p.x + 1") +
                  "takt.each('double', { writes = {'Position'} }, function(p) p.x = p.x * 2 end)"};
    walker.reload("takt.component('Asleep')" + walk("p.x + 3", "without = 'Asleep'"));
    CHECK(walker.order() == Names{"double", "walk"});
    const takt::Archive save = takt::Archive::from_bytes(walker.sim.save());
    walker.sim.tick();
    for (const takt::Model& model : {walker.model, takt::load_script(save)}) {
        Simulation resumed = model.resume(save, quiet());
        resumed.tick();
        CHECK((resumed.hash() == walker.sim.hash() &&
               resumed.id_for("walk") == walker.sim.id_for("walk")));
    }
}

TEST_CASE("a rewind keeps the present rules, and running ticks again repeats the reload") {
    Walker walker;
    takt::History history{walker.sim, 10};
    walker.sim.tick();
    const std::uint64_t first = walker.sim.hash();
    walker.reload("takt.component('Position', { x = 'i64' })" + walk("p.x + 10"));
    CHECK(history.world_at(1).hash() == first);
    history.rewind(0);
    walker.sim.tick();
    CHECK(walker.metric() == "10");
    CHECK(history.world_at(1).hash() == walker.sim.hash());
}

TEST_CASE("a script goes on top of a running model in C++, and its replay verifies") {
    const takt::Model bank = takt::models::bank();
    Simulation closed = bank.start(quiet());
    closed.reload_string("");
    CHECK_CONTAINS(closed.tick().reloads.at(0).error, "with_scripts");

    const takt::Model open = takt::with_scripts(bank, {{}, takt::bundled_libraries()});
    Simulation sim = open.start(quiet());
    std::ostringstream bytes;
    sim.record(bytes);
    open.entity_named(sim, "ann");
    sim.reload_string(
        "takt.each('interest', { reads = {'Account'} }, function(_, who, ctx)"
        " ctx:propose():apply('Issue', { to = who, amount = 5 }) end)");
    CHECK(sim.tick().reloads.at(0).error.empty());
    sim.stop_recording();
    CHECK(to_string(open.measure(sim.world(), 1)) == "1005");
    const takt::Archive replay = takt::Archive::from_bytes(bytes.str());
    CHECK(takt::verify(replay, open.rules()).ok());
    CHECK_ERROR(takt::verify(replay, bank.rules()), "cannot be built");
}

}  // namespace
}  // namespace test
