#include "support/toys.hpp"

#include <takt/network.hpp>

#include <cmath>
#include <map>

namespace test {
namespace {

namespace network = takt::network;
using Ends = std::vector<network::Neighbour>;

Simulation with_network() {
    Schedule schedule;
    network::add(schedule);
    return Simulation{schedule, quiet()};
}

TEST_CASE("an edge has a direction, a weight and a layer") {
    Simulation sim = with_network();
    const Entity ann = sim.spawn("ann");
    const Entity bob = sim.spawn("bob");
    sim.apply(network::Link{ann, bob, 2});
    sim.apply(network::Link{ann, bob, 5, "friends", true});
    sim.apply(network::AddWeight{ann, bob, 0.5});
    CHECK(network::successors(sim.world(), ann) == Ends{{bob, 2.5}});
    CHECK(network::predecessors(sim.world(), bob) == Ends{{ann, 2.5}});
    CHECK(network::successors(sim.world(), bob).empty());
    CHECK(network::successors(sim.world(), bob, "friends") == Ends{{ann, 5}});

    CHECK_ERROR(sim.apply(network::Link{bob, ann, 1, {}, true}), "that edge exists already");
    CHECK_FALSE(network::weight(sim.world(), bob, ann));
    CHECK_ERROR(sim.apply(network::Unlink{bob, ann}), "there is no such edge");
    CHECK_ERROR(sim.apply(network::Link{bob, ann, std::nan("")}), "must be finite");
    CHECK_ERROR(sim.apply(network::Link{bob, {}}), "two living entities");
    sim.apply(network::Unlink{bob, ann, "friends", true});
    CHECK(network::edges(sim.world(), "friends").empty());
}

TEST_CASE("edges go with their nodes, and never come back") {
    Simulation sim = with_network();
    takt::Rng rng{takt::Seed{3}};
    std::vector<Entity> nodes(12);
    std::ranges::generate(nodes, [&] { return sim.spawn(); });
    std::map<std::pair<Entity, Entity>, double> expected;
    for (int step = 0; step != 2000; ++step) {
        Entity& one = nodes[rng.uniform(0U, nodes.size() - 1)];
        const Entity other = nodes[rng.uniform(0U, nodes.size() - 1)];
        const int choice = rng.uniform(0, 19);
        if (choice < 2) {
            std::erase_if(expected, [&](const auto& edge) {
                return edge.first.first == one || edge.first.second == one;
            });
            static_cast<void>(sim.edit([&](UpdateSet& set) {
                choice == 0 ? set.destroy(one) : set.remove<network::Node>(one);
            }));
            one = choice == 0 ? sim.spawn() : one;
            static_cast<void>(sim.edit([&](UpdateSet& set) { set.insert(one, network::Node{}); }));
        } else if (choice == 2) {
            REQUIRE(sim.tick().rejections.empty());
            REQUIRE(sim.world().table<network::Edges>().size() == expected.size());
            REQUIRE(sim.world().table<network::ReverseEdges>().size() == expected.size());
        } else {
            const network::Link link{one, other, 1.0 * step};
            REQUIRE(sim.edit([&](UpdateSet& set) { set.apply(link); }).accepted ==
                    expected.emplace(std::pair{one, other}, link.weight).second);
        }
        std::map<std::pair<Entity, Entity>, double> outgoing;
        std::map<std::pair<Entity, Entity>, double> incoming;
        for (const Entity node : nodes) {
            for (const auto& [to, weight] : network::successors(sim.world(), node)) {
                outgoing[{node, to}] = weight;
            }
            for (const auto& [from, weight] : network::predecessors(sim.world(), node)) {
                incoming[{from, node}] = weight;
            }
        }
        REQUIRE((outgoing == expected && incoming == expected));
        REQUIRE(network::edges(sim.world()).size() == expected.size());
    }
}

}  // namespace
}  // namespace test
