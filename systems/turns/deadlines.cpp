#include "turns/parts.hpp"

namespace takt::turns {
namespace {

/// Maps each deadline to the total elapsed nanoseconds at which it is due. A game has few
/// deadlines, so they are searched linearly.
struct Deadlines : Table<Deadlines, DeadlinePassed, std::int64_t> {};
TAKT_DESCRIBE(Deadlines)

struct PassDeadline {
    DeadlinePassed deadline;
};
TAKT_DESCRIBE(PassDeadline, deadline)

void cancel_deadline(Staged& staged, const CancelDeadline& order) {
    if (const auto row = Deadlines::row({order.name, order.player});
        staged.try_get(row) != nullptr) {
        staged.remove(row);
    }
}

void set_deadline(Staged& staged, const SetDeadline& order) {
    constexpr std::chrono::milliseconds century = std::chrono::hours{24 * 36'525};
    const std::chrono::milliseconds wait{order.milliseconds};
    if (wait.count() <= 0 || wait > century || wait > Duration::max() - staged.total_elapsed()) {
        return staged.reject("a deadline must lie ahead, by at most 100 years");
    }
    cancel_deadline(staged, {order.name, order.player});
    staged.insert(Deadlines::row({order.name, order.player}),
                  (staged.total_elapsed() + wait).count());
}

/// Checks the time again: an earlier set in the stage may have moved or cancelled the deadline.
void pass_deadline(Staged& staged, const PassDeadline& order) {
    const std::int64_t* due = staged.try_get(Deadlines::row(order.deadline));
    if (due != nullptr && *due <= staged.total_elapsed().count()) {
        staged.remove(Deadlines::row(order.deadline));
        staged.emit(order.deadline);
        if (order.deadline.name == orders_deadline && !order.deadline.player &&
            staged.try_resource<Collection>()) {
            staged.apply(CloseOrders{});
        }
    }
}

}  // namespace

std::optional<Duration> next_deadline(const Reader& world) {
    std::optional<Duration> next;
    for (const auto& [deadline, due] : world.table<Deadlines>()) {
        next = std::min(next.value_or(Duration::max()), Duration{due});
    }
    return next;
}

void pass_deadlines(Context& ctx) {
    const auto deadlines = ctx.table<Deadlines>();
    if (deadlines.empty()) {
        return;
    }
    std::vector<std::pair<std::int64_t, DeadlinePassed>> passed;
    for (const auto& [deadline, due] : deadlines) {
        if (due <= ctx.total_elapsed().count()) {
            passed.emplace_back(due, deadline);
        }
    }
    std::ranges::stable_sort(passed, {}, [](const auto& each) { return each.first; });
    for (const auto& [due, deadline] : passed) {
        ctx.propose().apply(PassDeadline{deadline});
    }
}

void clear_deadlines(Staged& staged) {
    for (const auto& row : staged.table<Deadlines>()) {
        staged.remove(Deadlines::row(row.key));
    }
}

void hide_deadlines(Game game) {
    game.bookkeeping<Deadlines>();
}

void add_deadlines(SystemBuilder& system) {
    system.owns<Deadlines>().reads<Deadlines>().writes<PassDeadline>();
    system.accept("set deadline", unless(has_just_ended, set_deadline))
        .reads<Outcome>()
        .writes<Deadlines>();
    system.accept("cancel deadline", cancel_deadline).writes<Deadlines>();
    system.accept("pass deadline", pass_deadline)
        .writes<Deadlines, CloseOrders>()
        .reads<Collection>();
}

}  // namespace takt::turns
