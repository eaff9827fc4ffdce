#include "frontends/cli/workspace.hpp"

#include "models.hpp"

#include <takt/bundled_libraries.hpp>

#include <cmath>
#include <cstdlib>
#include <fstream>
#include <iterator>

namespace test {
namespace {

enum class Weather : std::uint8_t { sun, rain };
TAKT_DESCRIBE_ENUM(Weather, sun, rain)

struct Setting {
    Weather weather = Weather::sun;
    std::vector<int> prices{1, 2};
    std::string motto = "=1+1";
    std::uint64_t fail_at = 0;
};
TAKT_DESCRIBE(Setting, weather, prices, motto, fail_at)

struct Walk {
    std::vector<Point> path;
    std::optional<int> pace;
};
TAKT_DESCRIBE(Walk, path, pace)

struct Say {
    std::string words;
};
TAKT_DESCRIBE(Say, words)

takt::Model game() {
    takt::Model model{"game", "A test."};
    model.parameters(Setting{}).help("weather", "what the sky does");
    model.schedule().action("walk", [](takt::Staged& staged, Entity actor, const Walk& walk) {
        for (const Point step : walk.path) {
            staged.add(actor, &Point::x, step.x * walk.pace.value_or(1));
        }
    });
    model.schedule().translate(
        "say", [](UpdateSet& set, const Say& say) { set.require(false, say.words); });
    model.schedule().system("luck", Stage::update, [](Context& ctx) {
        if (ctx.tick() == ctx.resource<Setting>().fail_at) {
            throw std::runtime_error{"as asked"};
        }
        ctx.propose().set(ctx.find("red"), &Point::y, ctx.rng().uniform(0, INT32_MAX));
    });
    model.setup([](Simulation& sim) { sim.spawn("red", Point{}); });
    model.metric("x",
                 [](const takt::World& world) { return world.get<Point>(world.find("red")).x; });
    model.metric("motto", [](const takt::World& world) { return world.resource<Setting>().motto; });
    return model;
}

struct Beast {
    Entity mother;
    Point home;
    double weight = 1;
};
TAKT_DESCRIBE(Beast, mother, home, weight)

takt::Model herd() {
    takt::Model model{"herd", "Each tick, the beast at index 0 dies, or a calf takes its place."};
    model.schedule().register_types<Stock>();
    model.schedule().system("life", Stage::update, [](Context& ctx) {
        const auto generation = static_cast<std::uint32_t>(ctx.tick() / 2);
        UpdateSet set = ctx.propose();
        ctx.tick() % 2 == 0 ? void(set.spawn(Beast{{1, 0}, {}, -HUGE_VAL}))
                            : set.destroy(Entity{0, generation});
    });
    model.population([](Simulation& sim) {
        sim.spawn(Beast{});
        sim.spawn("=cow", Beast{{}, {3, 4}, std::nan("")});
    });
    model.metric("seed", [](const takt::World& world) { return world.seed().low; });
    return model;
}

}  // namespace

Workspace::Workspace() {
    std::string pattern = std::filesystem::temp_directory_path() / "takt-test-XXXXXX";
    REQUIRE(::mkdtemp(pattern.data()) != nullptr);
    folder_ = pattern;
    std::filesystem::current_path(folder_);
}

Workspace::~Workspace() {
    std::error_code ignored;
    std::filesystem::current_path(previous_, ignored);
    std::filesystem::remove_all(folder_, ignored);
}

void Workspace::write(const std::string& name, std::string_view bytes) {
    std::ofstream{name, std::ios::binary} << bytes;
}

std::string Workspace::read(const std::string& name) {
    std::ostringstream bytes;
    bytes << std::ifstream{name, std::ios::binary}.rdbuf();
    return bytes.str();
}

Result Workspace::takt(const std::string& arguments) {
    std::istringstream words{"takt " + arguments};
    std::vector<takt::Model> models = takt::models::all();
    models.insert(models.end(), {game(), herd()});
    std::ostringstream out;
    std::ostringstream err;
    const int status = takt::run_command_line({std::istream_iterator<std::string>{words}, {}},
                                              models, out, err, takt::bundled_libraries());
    return {status, out.str(), err.str()};
}

boost::json::value Workspace::parsed(const Result& result) {
    CAPTURE(result.err);
    REQUIRE(result.out.starts_with('{'));
    return boost::json::parse(result.out);
}

Result Workspace::bank(std::string_view bytes, const std::string& more_arguments) {
    write("in.csv", bytes);
    return takt("run bank --inputs in.csv " + more_arguments);
}

std::string Workspace::balances(std::string_view bytes, const std::string& more_arguments) {
    const Result result = bank(bytes, "--set opening=10000 --dump world.json " + more_arguments);
    if (result.status != 0) {
        return std::to_string(result.status) + ' ' + result.err.substr(0, result.err.size() - 1);
    }
    const auto between = [](const std::string& line, std::string_view start, char end) {
        const std::size_t first = line.find(start) + start.size();
        return line.substr(first, line.find(end, first) - first);
    };
    std::string found;
    std::istringstream dump{read("world.json")};
    for (std::string line; std::getline(dump, line);) {
        if (contains(line, "\"balance\"")) {
            found +=
                between(line, R"("name":")", '"') + '=' + between(line, R"("balance":)", ',') + ' ';
        }
    }
    return found;
}

}  // namespace test
