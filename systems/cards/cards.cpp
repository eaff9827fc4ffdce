#include <takt/cards.hpp>
#include <takt/display.hpp>

#include <takt/check.hpp>
#include <takt/staged.hpp>

#include <algorithm>

namespace takt::cards {
namespace {

/// Fills the zones that a player's view hides with unseen cards. Does nothing in the full world.
struct GuessCards {};
TAKT_DESCRIBE(GuessCards)

std::optional<Zone> zone_of(Staged& staged, Entity entity) {
    std::optional<Zone> zone = staged.try_get<Zone>(entity);
    if (!zone) {
        staged.reject("there is no such zone");
    }
    return zone;
}

void store_zone(Staged& staged, Entity entity, Zone zone) {
    zone.size = static_cast<std::uint32_t>(zone.cards.size());
    staged.set(entity, zone);
}

void make_zone(Staged& staged, const MakeZone& order) {
    staged.insert(order.zone, Zone{order.cards, static_cast<std::uint32_t>(order.cards.size()),
                                   order.face_up, order.seen_by});
    const std::optional<Pack> before = staged.try_resource<Pack>();
    Pack pack = before.value_or(Pack{});
    pack.cards.insert(pack.cards.end(), order.cards.begin(), order.cards.end());
    std::ranges::sort(pack.cards);
    before ? staged.set(resource, pack) : staged.insert(resource, pack);
}

void shuffle_zone(Staged& staged, const Shuffle& order) {
    if (std::optional<Zone> zone = zone_of(staged, order.zone)) {
        staged.rng().shuffle(zone->cards);
        staged.set(order.zone, *zone);
    }
}

void put_on(Staged& staged, Entity entity, const std::vector<Card>& cards) {
    if (std::optional<Zone> zone = zone_of(staged, entity)) {
        zone->cards.insert(zone->cards.end(), cards.begin(), cards.end());
        store_zone(staged, entity, std::move(*zone));
    }
}

void deal(Staged& staged, const Deal& order) {
    std::optional<Zone> from = zone_of(staged, order.from);
    if (!from || from->cards.size() < order.count) {
        return from ? staged.reject("there are not enough cards") : void();
    }
    const std::vector<Card> dealt{from->cards.rbegin(),
                                  from->cards.rbegin() + static_cast<std::ptrdiff_t>(order.count)};
    from->cards.resize(from->cards.size() - order.count);
    store_zone(staged, order.from, std::move(*from));
    put_on(staged, order.to, dealt);
}

void move_card(Staged& staged, const MoveCard& order) {
    std::optional<Zone> from = zone_of(staged, order.from);
    if (!from) {
        return;
    }
    const auto found = std::find(from->cards.rbegin(), from->cards.rend(), order.card);
    if (found == from->cards.rend()) {
        return staged.reject("that card is not there");
    }
    from->cards.erase(found.base() - 1);
    store_zone(staged, order.from, std::move(*from));
    put_on(staged, order.to, {order.card});
}

void show_zone(Staged& staged, const ShowZone& order) {
    if (const std::optional<Zone> zone = zone_of(staged, order.zone)) {
        staged.set(order.zone, Zone{zone->cards, zone->size, order.face_up, order.seen_by});
    }
}

Rolled roll_dice(Staged& staged, const RollDice& order) {
    Rolled rolled;
    if (order.count < 1 || order.count > 1000 || order.sides < 1) {
        staged.reject("a roll takes 1 to 1,000 dice, each with a side at least");
        return rolled;
    }
    while (rolled.dice.size() != order.count) {
        rolled.sum += rolled.dice.emplace_back(staged.rng().uniform(1, order.sides));
    }
    staged.emit(rolled);
    return rolled;
}

void guess_cards(Staged& staged, const GuessCards& /*unused*/) {
    std::vector<Card> unseen = staged.try_resource<Pack>().value_or(Pack{}).cards;
    std::vector<std::pair<Entity, std::size_t>> hidden;
    staged.each([&](Entity entity, const Zone& zone) {
        if (zone.cards.size() != zone.size) {
            hidden.emplace_back(entity, zone.size);
        }
        for (const Card card : zone.cards) {
            if (const auto seen = std::ranges::lower_bound(unseen, card); seen != unseen.end()) {
                unseen.erase(seen);
            }
        }
    });
    staged.rng().shuffle(unseen);
    for (const auto& [entity, size] : hidden) {
        const auto first =
            unseen.end() - static_cast<std::ptrdiff_t>(std::min(size, unseen.size()));
        staged.set(entity, &Zone::cards, std::vector<Card>{first, unseen.end()});
        unseen.erase(first, unseen.end());
    }
}

}  // namespace

void add(Schedule& schedule) {
    SystemBuilder system = schedule.system("cards").owns<Pack>();
    system.owns<Zone>([](const RowRequest& request, const Zone& zone) {
        return !request.creates && zone.size == 0;
    });
    system.accept("make zone", make_zone).writes<Zone, Pack>();
    system.accept("shuffle zone", shuffle_zone).writes<Zone>();
    system.accept("deal cards", deal).writes<Zone>();
    system.accept("move card", move_card).writes<Zone>();
    system.accept("show zone", show_zone).writes<Zone>();
    system.accept("guess cards", guess_cards).writes<Zone>().reads<Pack>();
    system.accept("roll dice", roll_dice).reads<>();
    schedule.register_types<Rolled>();
    schedule.game()
        .bookkeeping<Pack>()
        .narrate<Rolled>([](const Reader& world, Entity actor, const Rolled& rolled) {
            const std::string dice = display::in_words(world, ValueView::of(rolled.dice));
            return (actor ? display::in_words(world, ValueView::of(actor)) + " rolled "
                          : "The dice show ") +
                   (rolled.dice.size() == 2
                        ? std::to_string(rolled.dice[0]) + " and " + std::to_string(rolled.dice[1])
                        : dice) +
                   '.';
        })
        .secret(&Zone::cards,
                [](const Viewing& viewing, const Zone& zone) {
                    return zone.face_up || (viewing.viewer &&
                                            std::ranges::count(zone.seen_by, viewing.viewer) != 0);
                })
        .guess([](Simulation& view, Entity /*viewer*/) { view.apply(GuessCards{}); });
}

}  // namespace takt::cards
