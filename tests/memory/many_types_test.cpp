#include "support/heap.hpp"
#include "support/toys.hpp"

namespace test {
namespace {

takt::Value resource_called(const std::string& name) {
    return takt::Value{takt::Type::record(name, {{"n", takt::type_of<std::int64_t>()}})};
}

std::size_t bytes_to_store(int types) {
    Simulation sim{Schedule{}, {.threads = 1}};
    const std::size_t before = heap().bytes;
    for (int i = 0; i != types; ++i) {
        sim.set_resource(resource_called("R" + std::to_string(i)));
    }
    return heap().bytes - before;
}

TEST_CASE("ten times the types in a world allocate about ten times the memory") {
    CHECK(bytes_to_store(2000) < 20 * bytes_to_store(200));
}

TEST_CASE("a type that a world gains is not in a copy made before") {
    Simulation sim{Schedule{}, {.threads = 1}};
    for (int i = 0; i != 100; ++i) {
        const takt::Value resource = resource_called("R" + std::to_string(i));
        const takt::Address address = takt::Address::resource(resource.type());
        const takt::World before = i % 2 == 0 ? sim.world() : takt::World{};
        sim.set_resource(resource);
        CHECK((sim.world().try_get(address) && !before.try_get(address)));
    }
}

}  // namespace
}  // namespace test
