#pragma once

#include "python/native/call.hpp"

#include <takt/experiment.hpp>
#include <takt/history.hpp>
#include <takt/match.hpp>

#include <thread>
#include <variant>

namespace takt::python {

/// A simulation that Python holds: its own, that of a match or a run, or one lent to a set-up.
/// Invariant: `user` changes only under the GIL, so one thread at a time works on the simulation.
class Sim {
public:
    using Holder = std::variant<Simulation*, Simulation, Match, Run>;

    Sim(Holder holder, std::shared_ptr<Environment> rules)
        : environment{std::move(rules)}, holder_{std::move(holder)} {}

    /// Has the simulation to itself while it exists.
    class Use {
    public:
        explicit Use(Sim& sim);
        Use(const Use&) = delete;
        Use& operator=(const Use&) = delete;
        ~Use() { sim_.user_ = {}; }

        Simulation* operator->() const { return &sim_.simulation(); }
        Simulation& operator*() const { return sim_.simulation(); }

        /// Runs `work`. If a Python rule is interrupted, puts the simulation back.
        template <class Work>
        decltype(auto) undoing_interrupts(const Work& work) const {
            std::optional<Simulation> before;
            if (sim_.environment->calls_python) {
                before = sim_.simulation().fork();
            }
            try {
                return work();
            } catch (const std::bad_alloc&) {
                before ? sim_.go_back_to(std::move(*before)) : void();
                throw;
            }
        }

        /// Like `undoing_interrupts`, but lets other threads run.
        template <class Work>
        decltype(auto) without_gil(const Work& work) const {
            const py::gil_scoped_release others_may_run;
            return undoing_interrupts(work);
        }

    private:
        Sim& sim_;
    };

    /// Returns null unless the simulation is that of a `T`.
    template <class T>
    [[nodiscard]] T* held_by() {
        return std::get_if<T>(&holder_);
    }

    /// These work even within an edit.
    [[nodiscard]] World world();
    [[nodiscard]] Rng rng(std::string_view name);

    void keep_history(std::size_t ticks);
    [[nodiscard]] History& history();

    /// Ends a run, and keeps its simulation.
    void leave_run();

    std::shared_ptr<Environment> environment;

private:
    friend void lend(Simulation&, const std::shared_ptr<Environment>&,
                     const std::function<void(const py::object&)>&);

    Simulation& simulation();
    void go_back_to(Simulation earlier);

    Holder holder_;
    std::optional<History> history_;
    std::size_t history_ticks_ = 0;
    std::thread::id user_;
    std::thread::id borrower_;
};

/// Calls `use`, with the GIL, on a `Sim` that works only on this thread and only until it returns.
void lend(Simulation& sim, const std::shared_ptr<Environment>& environment,
          const std::function<void(const py::object&)>& use);

/// The fields of Python's `Explanation`, `Receipt` and `Event`, in order.
py::tuple fields_of(const Explanation& explanation);
py::tuple fields_of(const Receipt& receipt);
py::tuple fields_of(const Event& event);

template <class Item>
py::list fields_of_each(const std::vector<Item>& items) {
    py::list all;
    for (const Item& item : items) {
        all.append(fields_of(item));
    }
    return all;
}

}  // namespace takt::python
