// One game as several releases of a program would have it. RELEASE says which.

#include <takt/cli.hpp>
#include <takt/staged.hpp>

#include <cstdlib>
#include <fstream>
#include <thread>

namespace {

struct Add {
    std::int64_t n = 0;
};
TAKT_DESCRIBE(Add, n)

struct Count {
    std::int64_t sum = 0;
};
TAKT_DESCRIBE(Count, sum)

struct RenamedCount {
    std::int64_t total = 0;
};
TAKT_DESCRIBE_AS(RenamedCount, "Count", total)

template <class T>
takt::Model counting(std::int64_t T::*field, std::int64_t factor) {
    takt::Model model{"count", "Counts to 100."};
    model.schedule().template register_types<T>();
    model.schedule().action("add", [=](takt::Staged& staged, const Add& add) {
        staged.add(takt::resource, field, factor * add.n);
    });
    model.setup([](takt::Simulation& sim) { sim.set_resource(T{}); });
    model.metric("sum", [=](const takt::World& world) { return world.resource<T>().*field; });
    model.ends_when([=](const takt::World& world) { return world.resource<T>().*field >= 100; });
    return model;
}

}  // namespace

int main(int argc, char** argv) {
    const char* given = std::getenv("RELEASE");  // NOLINT(concurrency-mt-unsafe)
    const std::string release = given == nullptr ? "" : given;
    takt::Model model = release == "renamed" || release == "migrated"
                            ? counting(&RenamedCount::total, 1)
                            : counting(&Count::sum, release == "doubled" ? 2 : 1);
    if (release == "migrated") {
        model.schedule().migrate<RenamedCount>().renamed("sum", "total");
    }
    if (release == "rebuilt") {
        model.schedule().system("new", takt::Stage::late, [](takt::Context&) {});
    }
    if (release == "endless") {
        model.schedule().translate("spin", [](takt::UpdateSet&, const Add& add) {
            while (add.n == 0) {
                std::ofstream{"spinning"}.close();
                std::this_thread::sleep_for(std::chrono::milliseconds{10});
            }
        });
    }
    return takt::run_command_line(argc, argv, {model});
}
