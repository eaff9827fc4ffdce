// Moving on a grid.

#include "space/chains.hpp"
#include "space/grid_index.hpp"

#include <algorithm>

namespace takt::grid {
namespace {

constexpr std::int32_t strip_length = 16;
using Strip = std::array<Entity, strip_length>;

/// The entity that last entered each cell of an exclusive grid. Cells are grouped in strips along x
/// to keep the table shallow. An entity can be destroyed or lose its `Cell` without the grid
/// knowing, so an entry counts only if the entity is still in that cell.
struct Occupants : Table<Occupants, Cell, Strip> {};
TAKT_DESCRIBE(Occupants)

/// Deferred until all joined sets have moved, then makes an entity the occupant of its cell.
struct Occupy {
    Entity entity;
};
TAKT_DESCRIBE_AS(Occupy, "takt.GridOccupy", entity)

/// Reads and writes one cell's entry in `Occupants`.
class Slot {
public:
    Slot(Staged& staged, Cell cell)
        : staged_{staged},
          row_{{cell.x / strip_length, cell.y}},
          position_{static_cast<std::size_t>(cell.x % strip_length)},
          strip_{staged.try_get(row_)} {}

    [[nodiscard]] Entity occupant() const {
        return strip_ == nullptr ? Entity{} : (*strip_)[position_];
    }

    void put(Entity entity) const {
        Strip strip = strip_ == nullptr ? Strip{} : *strip_;
        strip[position_] = entity;
        if (strip_ == nullptr) {
            staged_.insert(row_, strip);
        } else {
            entity || strip != Strip{} ? staged_.set(row_, strip) : staged_.remove(row_);
        }
    }

private:
    Staged& staged_;
    TableRow<Occupants> row_;
    std::size_t position_;
    const Strip* strip_;
};

/// A small grid's table stays small even if no cell is ever cleared.
bool keeps_stale_rows(const Grid& grid) {
    return std::int64_t{grid.width} * grid.height <= 1 << 16;
}

bool is_on(const Grid& grid, Cell cell) {
    return cell.x >= 0 && cell.x < grid.width && cell.y >= 0 && cell.y < grid.height;
}

/// Returns (x, y) wrapped around if the grid wraps, and otherwise clamped to the grid.
Cell nearest_cell(const Grid& grid, std::int64_t x, std::int64_t y) {
    const auto along = [&](std::int64_t at, std::int32_t length) {
        return wrapped(grid.wraps ? at : std::clamp<std::int64_t>(at, 0, length - 1), length);
    };
    return {along(x, grid.width), along(y, grid.height)};
}

void move_to(Staged& staged, const MoveTo& move) {
    const auto grid = staged.resource<Grid>();
    if (!grid.wraps && !is_on(grid, move.cell)) {
        return staged.reject("off the grid");
    }
    const Cell cell = nearest_cell(grid, move.cell.x, move.cell.y);
    const std::optional<Cell> before = staged.try_get<Cell>(move.entity);
    if (before == cell) {
        return;
    }
    if (grid.exclusive) {
        const Slot slot{staged, cell};
        if (staged.try_get<Cell>(slot.occupant()) != cell) {
            slot.put(move.entity);
        } else if (!staged.try_defer(Occupy{move.entity})) {
            return staged.reject("the cell is taken");
        }
        if (before && !keeps_stale_rows(grid)) {
            if (const Slot left{staged, *before}; left.occupant() == move.entity) {
                left.put({});
            }
        }
    }
    before ? staged.set(move.entity, cell) : staged.insert(move.entity, cell);
}

void occupy(Staged& staged, const Occupy& claim) {
    if (const std::optional<Cell> cell = staged.try_get<Cell>(claim.entity)) {
        const Slot slot{staged, *cell};
        slot.occupant() != claim.entity&& staged.try_get<Cell>(slot.occupant()) == cell
            ? staged.reject("the cell is taken")
            : slot.put(claim.entity);
    }
}

bool may_create_grid(const RowRequest& request, const Grid& grid) {
    if (std::min(grid.width, grid.height) < 1 ||
        std::max(grid.width, grid.height) > max_coordinate) {
        throw Error{"a grid's width and height must be from 1 to 1,000,000,000"};
    }
    return request.creates;
}

bool may_enter_or_leave(const RowRequest& request, const Cell& cell, const Context& ctx) {
    if (request.creates && ctx.resource<Grid>().exclusive) {
        throw Error{"on an exclusive grid, spawn the entity without a Cell and apply MoveTo"};
    }
    return !request.creates || is_on(ctx.resource<Grid>(), cell);
}

void step(Entity self, const Cell& cell, const Velocity& velocity, Context& ctx) {
    const Cell next = nearest_cell(ctx.resource<Grid>(), std::int64_t{cell.x} + velocity.x,
                                   std::int64_t{cell.y} + velocity.y);
    if (next != cell) {
        ctx.propose().apply(MoveTo{self, next});
    }
}

// The front of a chain moves first, so that each follower finds its target cell vacated.
void follow(Entity self, const Cell& cell, const Follows& /*unused*/, Context& ctx) {
    const auto& link = ctx.derived<space::Chains<Follows, Cell, std::int64_t>>().of(self);
    if (!link.head) {
        return;
    }
    const Cell head = ctx.get<Cell>(link.head);
    const Cell next = nearest_cell(ctx.resource<Grid>(), head.x + link.dx, head.y + link.dy);
    if (next != cell) {
        UpdateSet set = ctx.propose();
        set.set_priority(-link.depth);
        set.apply(MoveTo{self, next});
    }
}

Neighbours neighbours_of(Entity self, const Context& ctx) {
    const auto* cell = ctx.try_get<Cell>(self);
    const auto* sight = ctx.try_get<Sight>(self);
    if (cell == nullptr) {
        return {};
    }
    return ctx.derived<GridIndex>().within(*cell, sight == nullptr ? 1 : sight->radius, self);
}

}  // namespace

void add(Schedule& schedule) {
    SystemBuilder system = schedule.each("grid", Stage::fixed, step).reads<Grid>().writes<MoveTo>();
    system.owns<Grid>(may_create_grid).owns<Cell>(may_enter_or_leave).owns<Occupants>();
    system.accept("move to", move_to).reads<Grid>().writes<Cell, Occupants, Occupy>();
    system.accept("occupy cell", occupy).reads<Cell>().writes<Occupants>();
    system.provide("grid neighbours", neighbours_of).reads<Grid, Cell, Sight>();
    schedule.each("grid followers", Stage::late, follow).reads<Grid>().writes<MoveTo>();
    schedule.on_init<Cell>([](UpdateSet& set, Entity entity, const Cell& cell) {
        set.apply(MoveTo{entity, cell});
    });
}

}  // namespace takt::grid
