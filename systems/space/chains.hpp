#pragma once

#include <takt/reader.hpp>

#include <vector>

namespace takt::space {

/// A derived view of each follower's target position, as an offset from the head of its chain. The
/// head is the first leader up the chain who follows nobody. `Place` is the position component.
template <class Follows, class Place, class Offset>
class Chains {
public:
    struct Link {
        Entity head{};  ///< Null if the follower's chain leads into a cycle.
        Offset dx = 0;
        Offset dy = 0;
        std::int32_t depth = 0;  ///< 1 for a direct follower of the head.
    };

    explicit Chains(const Reader& world) {
        world.each([&](Entity follower, const Follows& /*unused*/, const Place& /*unused*/) {
            links_.resize(follower.index + std::size_t{1});
        });
        world.each([&](Entity follower, const Follows& /*unused*/, const Place& /*unused*/) {
            trace(world, follower);
        });
    }

    [[nodiscard]] const Link& of(Entity follower) const { return links_[follower.index]; }

private:
    static constexpr std::int32_t on_the_path = -1;

    /// Returns the entity's `Follows`, or null if it has none or its leader has no position.
    static const Follows* leader_of(const Reader& world, Entity entity) {
        const Follows* follows = world.try_get<Follows>(entity);
        return follows != nullptr && world.has<Place>(follows->leader) ? follows : nullptr;
    }

    // Walks up to the head or to a link already computed, then fills in the links on the way back.
    void trace(const Reader& world, Entity entity) {
        std::vector<Entity> path;
        for (; leader_of(world, entity) != nullptr && of(entity).depth == 0;
             entity = leader_of(world, entity)->leader) {
            links_[entity.index].depth = on_the_path;
            path.push_back(entity);
        }
        Link link = leader_of(world, entity) == nullptr ? Link{entity} : of(entity);
        for (; !path.empty(); path.pop_back()) {
            const Follows& follows = world.get<Follows>(path.back());
            link = {link.head, link.dx + follows.dx, link.dy + follows.dy,
                    std::max(link.depth, 0) + 1};
            links_[path.back().index] = link;
        }
    }

    std::vector<Link> links_;  ///< By entity index.
};

}  // namespace takt::space
