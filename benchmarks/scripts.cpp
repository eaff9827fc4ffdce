// Models in Lua beside the same models in Mesa; position += velocity in a script's `each`, beside
// the same loop over plain Lua tables; and swapping its body in a large world and a small one.

#include "python_process.hpp"
#include "workload.hpp"

#include <takt/script.hpp>

#include <spdlog/logger.h>
#include <lua.hpp>

#include <cmath>

namespace bench {
namespace {

/// A model of benchmarks/lua. Its checksum is its first metric, rounded, as Mesa draws differently.
class LuaModel final : public Contender {
public:
    LuaModel(const std::string& name, std::size_t agents, const char* option)
        : sim_{start(takt::load_script(TAKT_BENCHMARKS "/lua/" + name + ".lua"), agents, option)} {}

    void step() override { sim_.tick(); }

    [[nodiscard]] std::uint64_t checksum() const override {
        return static_cast<std::uint64_t>(
            std::lround(sim_.model()->measure(sim_.world(), 0).as<double>()));
    }

private:
    static takt::Simulation start(const takt::Model& model, std::size_t agents,
                                  const char* option) {
        takt::Value parameters = model.defaults();
        parameters.edit()["agents"].parse(std::to_string(agents));
        if (option != nullptr) {
            parameters.edit()[option].parse("true");
        }
        return model.start({.threads = 1}, parameters);
    }

    takt::Simulation sim_;
};

/// `option` names a parameter of the Lua model to turn on.
Workload beside_mesa(std::string title, const std::string& name, const std::string& mesa_name,
                     std::size_t agents, const char* option = nullptr) {
    return {std::move(title),
            agents,
            false,
            {{"Takt", [=] { return std::make_unique<LuaModel>(name, agents, option); }},
             {"Mesa",
              [=] { return std::make_unique<PythonContender>(mesa_models, mesa_name, agents); }}},
            {1}};
}

takt::Model moving_bodies(std::size_t count) {
    return takt::load_script(
        std::vector<takt::ScriptFile>{{"move.lua", "local count = " + std::to_string(count) + R"(
        takt.component("Position", { x = "f64", y = "f64" })
        takt.component("Velocity", { x = "f64", y = "f64" })
        takt.setup(function(world)
          for i = 1, count do world:spawn({ Position = {}, Velocity = { x = i, y = 1 } }) end
        end)
        takt.each("move", { writes = { "Position" }, reads = { "Velocity" } }, function(p, v)
          p.x = p.x + v.x
          p.y = p.y + v.y
        end)
        takt.metric("sum", function(world)
          local sum = 0.0
          for _, p in world:each("Position") do sum = sum + p.x + p.y end
          return sum
        end))"}});
}

class ScriptedMove final : public Contender {
public:
    explicit ScriptedMove(std::size_t count) : sim_{moving_bodies(count).start({.threads = 1})} {}

    void step() override { sim_.tick(); }

    [[nodiscard]] std::uint64_t checksum() const override {
        return static_cast<std::uint64_t>(sim_.model()->measure(sim_.world(), 0).as<double>());
    }

private:
    takt::Simulation sim_;
};

/// The system is disabled, so that the tick costs only its reload.
class SwappedBody final : public Contender {
public:
    explicit SwappedBody(std::size_t count)
        : sim_{moving_bodies(count).start(
              {.threads = 1, .logger = std::make_shared<spdlog::logger>("quiet")})} {
        sim_.disable("move");
    }

    void step() override {
        sim_.reload_string(
            "takt.each('move', { writes = { 'Position' }, reads = { 'Velocity' } },"
            "function(p, v) p.x = p.x + v.x * " +
                std::to_string(swaps_) + " end)",
            "faster.lua");
        const takt::ReloadReport& result = sim_.tick().reloads.at(0);
        swaps_ += result.applied && result.renewed.empty() ? 1U : 0U;
    }

    [[nodiscard]] std::uint64_t checksum() const override { return swaps_; }

private:
    takt::Simulation sim_;
    std::uint64_t swaps_ = 0;
};

class PlainLuaMove final : public Contender {
public:
    explicit PlainLuaMove(std::size_t count) {
        const std::string source = "local count = " + std::to_string(count) + R"(
            local positions, velocities = {}, {}
            for i = 1, count do
              positions[i], velocities[i] = { x = 0.0, y = 0.0 }, { x = i + 0.0, y = 1.0 }
            end
            function step()
              for i = 1, count do
                local p, v = positions[i], velocities[i]
                p.x = p.x + v.x
                p.y = p.y + v.y
              end
            end
            function sum()
              local total = 0.0
              for i = 1, count do total = total + positions[i].x + positions[i].y end
              return total
            end)";
        if (luaL_dostring(lua_.get(), source.c_str())) {
            throw std::runtime_error{lua_tostring(lua_.get(), -1)};
        }
    }

    void step() override { static_cast<void>(call("step")); }
    [[nodiscard]] std::uint64_t checksum() const override {
        return static_cast<std::uint64_t>(call("sum"));
    }

private:
    [[nodiscard]] double call(const char* function) const {
        lua_getglobal(lua_.get(), function);
        lua_call(lua_.get(), 0, 1);
        const double result = lua_tonumber(lua_.get(), -1);
        lua_pop(lua_.get(), 1);
        return result;
    }

    std::unique_ptr<lua_State, decltype(&lua_close)> lua_{luaL_newstate(), lua_close};
};

}  // namespace

std::vector<Workload> scripts() {
    constexpr std::size_t count = 100'000;
    return {
        beside_mesa("Lua pays a random agent, 10k agents", "wealth", "wealth", 10'000),
        beside_mesa("Lua pays under an invariant, 10k agents", "checked_wealth", "wealth", 10'000),
        beside_mesa("Lua pays an agent from a list, 10k agents", "wealth", "wealth", 10'000,
                    "from_list"),
        beside_mesa("Lua runs Lengnick's daily loop, 1,100 agents", "shopping", "shopping", 1100),
        {"a Lua each, 100k entities",
         count,
         false,
         {entry<ScriptedMove>("Takt", count), entry<PlainLuaMove>("plain Lua tables", count)},
         {2}},
        {"swapping a body, 1M entities",
         1,
         false,
         {entry<SwappedBody>("Takt", 1'000'000), entry<SwappedBody>("Takt with 1,000", 1000)},
         {1.1}}};
}

}  // namespace bench
