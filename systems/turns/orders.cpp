// Simultaneous turns.

#include "turns/parts.hpp"

#include <takt/display.hpp>
#include <takt/match.hpp>

namespace takt::turns {
namespace {

using Resolve = std::function<void(Staged&, const Orders<Value>&)>;

/// Waits for a player's order again. Only `guess_orders` applies this operation.
struct AskAgain {
    Entity player;
};
TAKT_DESCRIBE(AskAgain, player)

void ask_again(Staged& staged, const AskAgain& order) {
    auto collection = staged.resource<Collection>();
    std::erase(collection.committed, order.player);
    collection.waiting.push_back(order.player);
    staged.set(resource, collection);
}

void close_orders(Staged& staged, const CloseOrders& /*unused*/) {
    const std::optional<Collection> collection = staged.try_resource<Collection>();
    if (!collection) {
        return staged.reject("no orders are being collected");
    }
    staged.remove<Collection>(resource);
    staged.apply(CancelDeadline{orders_deadline});
    staged.emit(OrdersIn{collection->order});
}

void begin_collecting(Staged& staged, const Collect& order) {
    std::vector<Entity> asked = remaining(staged);
    if (!order.players.empty()) {
        std::erase_if(asked, [&](Entity player) { return !is_among(order.players, player); });
    }
    if (staged.try_resource<Collection>()) {
        staged.reject("orders are being collected");
    } else if (asked.empty() || (!order.players.empty() && asked.size() != order.players.size())) {
        staged.reject("orders can be asked only of players who are in the game, once each");
    } else {
        staged.insert(resource, Collection{order.order, asked});
        if (order.milliseconds != 0) {
            staged.apply(SetDeadline{orders_deadline, order.milliseconds});
        }
    }
}

void give_order(Staged& staged, Entity player, const GiveOrder& order) {
    std::optional<Collection> collection = staged.try_resource<Collection>();
    if (!collection || collection->order != order.order) {
        return staged.reject(staged.try_resource<Outcome>()
                                 ? "the game is over"
                                 : "no " + order.order + " is asked for now");
    }
    if (!is_among(collection->waiting, player)) {
        return staged.reject(is_among(collection->committed, player) ? "you have given your order"
                                                                     : "no order is asked of you");
    }
    collection->committed.insert(std::ranges::upper_bound(collection->committed, player), player);
    staged.set(resource, *collection);
    stop_waiting_for(staged, player);
}

void reveal_and_resolve(Staged& staged, const Type& type, const Type& shown,
                        const Resolve& resolve) {
    const Turns turn = staged.resource<Turns>();
    Orders<Value> orders;
    for (const Entity player : turn.players) {
        const Address address = Address::component(type, player);
        Value order = staged.try_get(address);
        if (order) {
            staged.remove(address);
        }
        if (order && !is_among(turn.out, player)) {
            Value event{shown};
            event.edit()["player"].as<Entity>() = player;
            event.edit()["order"].assign(order);
            staged.emit(ValueView{event});
            orders.emplace_back(player, std::move(order));
        }
    }
    staged.emit(Revealed{});
    resolve(staged, orders);
}

/// Replaces each sealed order that the view hides with a random order that was legal.
void guess_orders(Simulation& view, const Type& type) {
    const World world = view.world();
    const Collection* collection = world.try_resource<Collection>();
    if (collection == nullptr || collection->order != type.name()) {
        return;
    }
    Rng rng = view.rng("guess " + type.name());
    for (const Entity player : collection->committed) {
        const Address address = Address::component(type, player);
        if (world.try_get(address)) {
            continue;
        }
        Match before{view.fork()};
        before.sim().apply(AskAgain{player});
        std::vector<Value> options = before.legal_actions(player);
        std::erase_if(options, [&](const Value& action) { return action.type() != type; });
        if (!options.empty()) {
            static_cast<void>(view.edit([&](UpdateSet& set) {
                set.insert(address, options[rng.uniform(0U, options.size() - 1)]);
            }));
        }
    }
}

}  // namespace

void stop_waiting_for(Staged& staged, Entity player) {
    if (std::optional<Collection> collection = staged.try_resource<Collection>()) {
        std::erase(collection->waiting, player);
        collection->waiting.empty() ? close_orders(staged, {}) : staged.set(resource, *collection);
    }
}

void add_orders(SystemBuilder& system) {
    system.owns<Collection>();
    system.accept("collect orders", unless(has_just_ended, begin_collecting));
    system.accept("give order", give_order);
    system.accept("ask again", ask_again);
    system.accept("close orders", close_orders);
}

void sealed(Schedule& schedule, const Type& order, Resolve resolve,
            std::function<void(Staged&, ValueView)> check) {
    const std::string& name = order.name();
    const Type shown =
        Type::record("Shown" + name, {{"player", type_of<Entity>()}, {"order", order}});
    const Type resolution = Type::record("Resolve" + name, {});

    schedule.action("seal " + name, order,
                    [check = std::move(check)](Staged& staged, Entity player, ValueView chosen) {
                        if (const Attempt given = staged.try_apply(GiveOrder{chosen.type().name()});
                            !given) {
                            return staged.propagate(given);
                        }
                        check(staged, chosen);
                        staged.insert(Address::component(chosen.type(), player), chosen);
                    });
    schedule.handle("reveal " + name, [name, resolution](const OrdersIn& event, Context& ctx) {
        if (event.order == name) {
            ctx.propose(Entity{}).apply(ValueView{Value{resolution}});
        }
    });
    schedule.accept(
        "resolve " + name, resolution,
        [resolve = std::move(resolve), order, shown](Staged& staged, ValueView /*unused*/) {
            reveal_and_resolve(staged, order, shown, resolve);
        });
    schedule.game()
        .secret(order, {}, only_own)
        .announces(shown)
        .narrate(shown,
                 [](const Reader& world, Entity /*actor*/, ValueView event) {
                     return display::in_words(world, event["player"]) +
                            " chose: " + display::in_words(world, event["order"]);
                 })
        .guess([order](Simulation& view, Entity /*viewer*/) { guess_orders(view, order); });
}

}  // namespace takt::turns
