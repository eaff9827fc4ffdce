// Runs ticks without the GIL, and gathers what they report into columns.

#include "python/native/sim.hpp"
#include "python/native/values.hpp"

#include <takt/text.hpp>

#include <spdlog/logger.h>

#include <map>

namespace takt::python {
namespace {

/// The tick and the actor of each of many things that happened.
struct Occasions {
    std::vector<std::int64_t> ticks;
    std::vector<std::int64_t> actors;

    void add(std::uint64_t tick, Entity actor) {
        ticks.push_back(static_cast<std::int64_t>(tick));
        actors.push_back(bits_of_entity(actor));
    }

    [[nodiscard]] py::tuple arrays() const {
        return py::make_tuple(array_of<std::int64_t>(ticks), array_of<std::int64_t>(actors));
    }
};

/// Millions of explanations have only a few texts, so each text is kept once.
class Explanations {
public:
    void add(std::uint64_t tick, const Explanation& explanation) {
        occasions_.add(tick, explanation.actor);
        if (!kinds_.empty() && !comes_first(explanation, last_->first) &&
            !comes_first(last_->first, explanation)) {
            return kinds_.push_back(kinds_.back());
        }
        last_ = numbers_.try_emplace(explanation, numbers_.size()).first;
        kinds_.push_back(last_->second);
    }

    [[nodiscard]] py::tuple columns() const {
        py::list distinct{numbers_.size()};
        for (const auto& [explanation, number] : numbers_) {
            distinct[static_cast<std::size_t>(number)] = fields_of(explanation);
        }
        return occasions_.arrays() + py::make_tuple(array_of<std::int64_t>(kinds_), distinct);
    }

private:
    static bool comes_first(const Explanation& a, const Explanation& b) {
        return std::tie(a.code, a.reason, a.rule, a.detail, a.stage, a.origin) <
               std::tie(b.code, b.reason, b.rule, b.detail, b.stage, b.origin);
    }

    using Numbers = std::map<Explanation, std::int64_t, decltype(&comes_first)>;

    Occasions occasions_;
    std::vector<std::int64_t> kinds_;
    Numbers numbers_{comes_first};
    Numbers::iterator last_;
};

class Collector {
public:
    Collector(std::shared_ptr<Sim> sim, bool keeps_rejections, bool keeps_receipts,
              std::uint64_t metrics_every, const std::vector<Shape*>& events)
        : sim_{std::move(sim)},
          keeps_rejections_{keeps_rejections},
          keeps_receipts_{keeps_receipts},
          every_{metrics_every} {
        for (Shape* const shape : events) {
            events_.push_back({shape});
        }
        const Sim::Use use{*sim_};
        model_ = use->model();
        tick = use->world().tick();
        every_ != 0 ? measure(use->world()) : void();
    }

    /// Runs up to the tick `last`, but for little more than 50 ms, so that Python can take a Ctrl-C
    /// and show progress. Returns false once the model or its inputs have ended.
    bool advance(std::uint64_t last) {
        using Clock = std::chrono::steady_clock;
        const Sim::Use use{*sim_};
        const py::gil_scoped_release others_may_run;
        Run* const run = sim_->held_by<Run>();
        const auto next = [&] {
            return run != nullptr                    ? run->step()
                   : model_->has_ended(use->world()) ? nullptr
                                                     : &use->tick();
        };
        for (const auto end = Clock::now() + std::chrono::milliseconds{50};
             tick < last && Clock::now() < end;) {
            const TickReport* const report = use.undoing_interrupts(next);
            if (report == nullptr) {
                return false;
            }
            gather(*report);
            every_ != 0 && tick % every_ == 0 ? measure(use->world()) : void();
        }
        return true;
    }

    [[nodiscard]] py::tuple metrics() const {
        py::dict columns;
        const std::vector<std::string>& names = model_->metric_names();
        for (std::size_t i = 0; i != names.size(); ++i) {
            py::list values;
            for (const std::vector<Value>& row : measured_) {
                values.append(to_python(row[i]));
            }
            columns[py::str{names[i]}] = values;
        }
        return py::make_tuple(array_of<std::int64_t>(measured_ticks_), columns);
    }

    [[nodiscard]] py::tuple events(std::size_t position) const {
        const Events& found = events_.at(position);
        const Values rows{*found.shape, found.values.size()};
        for (std::size_t i = 0; i != rows.size(); ++i) {
            rows.at(i).assign(found.values[i]);
        }
        return found.occasions.arrays() + py::make_tuple(rows);
    }

    [[nodiscard]] py::tuple explanations(const std::string& kind) const {
        return (kind == "rejections" ? rejections_
                : kind == "receipts" ? receipts_
                                     : failures_)
            .columns();
    }

    std::uint64_t tick = 0;
    std::uint64_t accepted = 0;
    std::uint64_t rejected = 0;
    std::uint64_t failed = 0;

private:
    struct Events {
        Shape* shape;
        Occasions occasions{};
        std::vector<Value> values{};
    };

    void gather(const TickReport& report) {
        tick = report.tick;
        accepted += report.accepted_sets;
        rejected += report.rejections.size();
        failed += report.failures.size();
        for (std::size_t i = 0; keeps_rejections_ && i != report.rejections.size(); ++i) {
            rejections_.add(tick, report.rejections[i]);
        }
        for (std::size_t i = 0; keeps_receipts_ && i != report.receipts.size(); ++i) {
            receipts_.add(tick, report.receipts[i]);
        }
        for (const Explanation& failure : report.failures) {
            failures_.add(tick, failure);
        }
        for (Events& wanted : events_) {
            for (const Event& event : report.events) {
                if (event.value.type() == wanted.shape->type) {
                    wanted.occasions.add(tick, event.actor);
                    wanted.values.push_back(event.value);
                }
            }
        }
    }

    // A metric that throws is a failure, and has no value.
    void measure(const World& world) {
        std::vector<Value> row(model_->metric_names().size());
        for (std::size_t i = 0; i != row.size(); ++i) {
            try {
                row[i] = model_->measure(world, i);
            } catch (...) {
                Explanation failure;
                failure.code = Code::threw;
                failure.detail = exception_text();
                failure.rule = model_->metric_names()[i];
                failure.reason = "metric " + in_quotes(failure.rule) + " threw an exception";
                failures_.add(tick, failure);
                if (failed++ == 0) {
                    python_logger()->error("tick {}: {}", tick, failure.detail);
                }
            }
        }
        measured_.push_back(std::move(row));
        measured_ticks_.push_back(static_cast<std::int64_t>(tick));
    }

    std::shared_ptr<Sim> sim_;
    std::shared_ptr<const Model> model_;
    bool keeps_rejections_;
    bool keeps_receipts_;
    std::uint64_t every_;
    std::vector<std::int64_t> measured_ticks_;
    std::vector<std::vector<Value>> measured_;
    std::vector<Events> events_;
    Explanations rejections_;
    Explanations receipts_;
    Explanations failures_;
};

}  // namespace

void bind_collecting(py::module_& module) {
    py::class_<Collector>{module, "Collector"}
        .def(
            py::init<std::shared_ptr<Sim>, bool, bool, std::uint64_t, const std::vector<Shape*>&>())
        .def("advance", &Collector::advance)
        .def("metrics", &Collector::metrics)
        .def("events", &Collector::events)
        .def("explanations", &Collector::explanations)
        .def_readonly("tick", &Collector::tick)
        .def_readonly("accepted", &Collector::accepted)
        .def_readonly("rejected", &Collector::rejected)
        .def_readonly("failed", &Collector::failed);
}

}  // namespace takt::python
