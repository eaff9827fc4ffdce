// Simultaneous turns.

#include "turns/parts.hpp"

namespace takt::turns {
namespace {

void close_orders(Staged& staged, const CloseOrders& /*unused*/) {
    const std::optional<Collection> collection = staged.try_resource<Collection>();
    if (!collection) {
        return staged.reject("no orders are being collected");
    }
    staged.remove<Collection>(resource);
    staged.emit(OrdersIn{collection->order});
}

void collect(Staged& staged, const Collect& order) {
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
    }
}

void commit(Staged& staged, Entity player, const Commit& order) {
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
                        const Sealed<Value>& rules) {
    const Turns turn = staged.resource<Turns>();
    std::vector<std::pair<Entity, Value>> orders;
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
    rules.resolve(staged, orders);
}

void guess_orders(Simulation& view, const Type& type, const Sealed<Value>& rules) {
    const World world = view.world();
    const Collection* collection = world.try_resource<Collection>();
    if (collection == nullptr || collection->order != type.name()) {
        return;
    }
    Rng rng = view.rng("guess " + type.name());
    for (const Entity player : collection->committed) {
        const Address address = Address::component(type, player);
        std::vector<Value> options = world.try_get(address) ? std::vector<Value>{}
                                     : rules.options        ? rules.options(world, player)
                                                            : std::vector{Value{type}};
        std::erase_if(options, [&](const Value& order) {
            return rules.fault && !rules.fault(world, player, order).empty();
        });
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
    system.accept("collect orders", collect);
    system.accept("commit order", commit);
    system.accept("close orders", close_orders);
}

void detail::add_sealed(Schedule& schedule, const Type& order, Sealed<Value> given) {
    const auto rules = std::make_shared<const Sealed<Value>>(std::move(given));
    const std::string& name = order.name();
    const Type shown =
        Type::record("Revealed" + name, {{"player", type_of<Entity>()}, {"order", order}});
    const Type resolve = Type::record("Resolve" + name, {});

    schedule.action(
        "seal " + name, order, [rules](Staged& staged, Entity player, ValueView sealed) {
            staged.apply(Commit{sealed.info().name});
            const std::string fault =
                rules->fault ? rules->fault(staged, player, Value{sealed}) : "";
            fault.empty() ? staged.insert(Address::component(sealed.type(), player), sealed)
                          : staged.reject(fault);
        });
    schedule.handle("reveal " + name, [name, resolve](const OrdersIn& event, Context& ctx) {
        if (event.order == name) {
            ctx.propose(Entity{}).apply(ValueView{Value{resolve}});
        }
    });
    schedule.accept("resolve " + name, resolve,
                    [rules, order, shown](Staged& staged, ValueView /*unused*/) {
                        reveal_and_resolve(staged, order, shown, *rules);
                    });

    Game game = schedule.game().secret(order, {}, only_own);
    game.guess(
        [rules, order](Simulation& view, Entity /*viewer*/) { guess_orders(view, order, *rules); });
    if (rules->options) {
        game.options(order, [rules, name](const Reader& world, Entity player) {
            const Collection* collection = world.try_resource<Collection>();
            const bool is_asked = collection != nullptr && collection->order == name &&
                                  is_among(collection->waiting, player);
            return is_asked ? rules->options(world, player) : std::vector<Value>{};
        });
    }
}

}  // namespace takt::turns
