#include "python/native/sim.hpp"

namespace takt::python {

Sim::Use::Use(Sim& sim) : sim_{sim} {
    if (sim.user_ != std::thread::id{}) {
        throw Error{sim.user_ == std::this_thread::get_id()
                        ? "a simulation cannot be used from within its own rules, metrics or edits"
                        : "another thread is using this simulation: give each thread a fork"};
    }
    static_cast<void>(sim.simulation());
    sim.user_ = std::this_thread::get_id();
}

Simulation& Sim::simulation() {
    if (Simulation* const* lent = held_by<Simulation*>()) {
        if (*lent == nullptr || borrower_ != std::this_thread::get_id()) {
            throw Error{
                "the simulation that a set-up gets works only within that call, and on its thread"};
        }
        return **lent;
    }
    return held_by<Match>() != nullptr ? held_by<Match>()->sim()
           : held_by<Run>() != nullptr ? held_by<Run>()->sim()
                                       : *held_by<Simulation>();
}

World Sim::world() {
    return user_ == std::this_thread::get_id() ? simulation().world() : Use(*this)->world();
}

Rng Sim::rng(std::string_view name) {
    return user_ == std::this_thread::get_id() ? simulation().rng(name) : Use(*this)->rng(name);
}

void Sim::go_back_to(Simulation earlier) {
    history_.reset();
    simulation() = std::move(earlier);
    keep_history(history_ticks_);
}

void Sim::keep_history(std::size_t ticks) {
    history_ticks_ = ticks;
    if (ticks != 0) {
        history_.emplace(simulation(), ticks);
    }
}

History& Sim::history() {
    return history_ ? *history_
                    : throw Error{"this simulation keeps no history: start it with history=N"};
}

void Sim::leave_run() {
    holder_ = simulation().fork();
}

void lend(Simulation& sim, const std::shared_ptr<Environment>& environment,
          const std::function<void(const py::object&)>& use) {
    const auto lent = std::make_shared<Sim>(&sim, environment);
    lent->borrower_ = std::this_thread::get_id();
    as_hook([&] {
        const std::unique_ptr<Sim, void (*)(Sim*)> ending{
            lent.get(), [](Sim* over) { *over->held_by<Simulation*>() = nullptr; }};
        use(py::cast(lent));
    });
}

py::tuple fields_of(const Explanation& explanation) {
    const auto& [file, line] = explanation.where;
    return py::make_tuple(to_string(explanation.code), text_to_python(explanation.reason),
                          text_to_python(explanation.rule),
                          text_to_python(line == 0 ? "" : file + (':' + std::to_string(line))),
                          text_to_python(explanation.detail), text_to_python(explanation.stage),
                          text_to_python(explanation.origin), to_python(explanation.actor));
}

py::tuple fields_of(const Receipt& receipt) {
    return fields_of(static_cast<const Explanation&>(receipt)) +
           py::make_tuple(receipt.accepted, to_python(ValueView::of(receipt.spawned)),
                          to_python(receipt.result));
}

py::tuple fields_of(const Event& event) {
    return py::make_tuple(to_python(event.value), to_python(event.actor));
}

}  // namespace takt::python
