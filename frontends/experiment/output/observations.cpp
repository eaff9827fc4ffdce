#include "experiment/output/observations.hpp"

#include "experiment/output/csv_cell.hpp"
#include "input/explaining.hpp"
#include "input/names.hpp"

#include <takt/text.hpp>

namespace takt::frontend {
namespace {

/// Returns the actor's name if it still has one, and otherwise its id. Empty for no actor.
std::string actor_cell(const World& world, Entity actor) {
    const std::string_view name = world.name_of(actor);
    return name.empty() ? csv_value(ValueView::of(actor)) : csv_text(name);
}

[[noreturn]] void refuse_event(const std::string& name) {
    throw Error{"--panel: " + name + " is an event, which has no rows: write it with --events " +
                name + "=FILE.csv"};
}

}  // namespace

Observations::Observations(const RunOptions& options, const Simulation& sim, const Open& open,
                           RunLabel label)
    : label_{std::move(label)}, every_{options.every} {
    if (every_ == 0) {
        throw Error{"--every must be at least 1"};
    }
    if (options.metrics) {
        metrics_ = &open(*options.metrics, "--metrics");
        write_header(*metrics_, sim.model()->metric_names());
    }
    for (const auto& [name, path] : options.panels) {
        const Type type = row_type_named(sim, "--panel", name);
        const TypeUsage usage = sim.rules().usage_of(type);
        const bool may_be_event = !usage.is_accessed && count_rows_of(sim.world(), type) == 0;
        if (may_be_event && usage.is_event) {
            refuse_event(name);
        }
        panels_.push_back({type, FlatRows{type}, &open(path, "--panel " + name), may_be_event});
        write_header(*panels_.back().out, panels_.back().rows.columns());
    }
    if (options.rejections) {
        rejections_ = &open(*options.rejections, "--rejections");
        write_header(*rejections_,
                     {"stage", "origin", "actor", "code", "reason", "rule", "source"});
    }
    for (const auto& [name, path] : options.events) {
        const Type type = row_type_named(sim, "--events", name);
        if (type.kind() == Kind::table) {
            throw Error{"--events: " + name + " is a table, not an event: write it with --panel"};
        }
        events_.push_back(
            {type, flat_fields(type, {"tick", "actor"}), &open(path, "--events " + name)});
        std::vector<std::string> columns{"actor"};
        for (const FlatField& field : events_.back().fields) {
            columns.push_back(field.name);
        }
        write_header(*events_.back().out, columns);
    }
}

void Observations::write_header(std::ostream& out, std::vector<std::string> columns) const {
    columns.insert(columns.begin(), "tick");
    auto place = columns.begin();
    for (std::string name : label_.columns) {
        while (std::ranges::count(columns, name) != 0) {
            name.insert(0, "sweep.");
        }
        place = columns.insert(place, name) + 1;
    }
    std::ranges::transform(columns, columns.begin(), csv_text);
    out << join(columns, ",") << '\n';
}

void Observations::write_row(std::ostream& out, std::uint64_t tick,
                             std::span<const ValueView> cells) const {
    std::string line = label_.cells + std::to_string(tick);
    for (const ValueView& cell : cells) {
        line.append(",").append(csv_value(cell));
    }
    out << line << '\n';
}

void Observations::write_rejections(const TickReport& report, const World& world) const {
    for (const Explanation& each : report.rejections) {
        const std::string source = source_text(each.where.file, each.where.line);
        *rejections_ << label_.cells << std::to_string(report.tick) << ',' << csv_text(each.stage)
                     << ',' << csv_text(each.origin) << ',' << actor_cell(world, each.actor) << ','
                     << each.code << ',' << csv_text(each.reason) << ',' << csv_text(each.rule)
                     << ',' << csv_text(source) << '\n';
    }
}

void Observations::write_events(const TickReport& report, const World& world) const {
    for (const EventFile& file : events_) {
        for (const Event& event : report.events) {
            if (event.value.type() != file.type) {
                continue;
            }
            std::string line =
                label_.cells + std::to_string(report.tick) + ',' + actor_cell(world, event.actor);
            for (const FlatField& field : file.fields) {
                line.append(",").append(csv_value(field.within(ValueView{event.value})));
            }
            *file.out << line << '\n';
        }
    }
}

void Observations::write(const TickReport& report, const World& world,
                         const std::function<std::vector<Value>()>& measure) {
    if (rejections_ != nullptr) {
        write_rejections(report, world);
    }
    write_events(report, world);
    for (Panel& panel : panels_) {
        panel.may_be_event = panel.may_be_event && count_rows_of(world, panel.type) == 0;
        if (panel.may_be_event && std::ranges::any_of(report.events, [&](const Event& event) {
                return event.value.type() == panel.type;
            })) {
            refuse_event(panel.type.name());
        }
    }
    const std::uint64_t tick = world.tick();
    if (tick % every_ != 0) {
        return;
    }
    if (metrics_ != nullptr) {
        const std::vector<Value> values = measure();
        write_row(*metrics_, tick, std::vector<ValueView>(values.begin(), values.end()));
    }
    for (Panel& panel : panels_) {
        panel.rows.each(world, [&](std::span<const ValueView> cells) {
            write_row(*panel.out, tick, cells);
            panel.has_rows = true;
        });
    }
}

std::vector<std::string> Observations::warnings() const {
    std::vector<std::string> found;
    for (const Panel& panel : panels_) {
        if (!panel.has_rows) {
            found.push_back("--panel " + panel.type.name() +
                            ": there were no rows to write; if it is an event, use --events");
        }
    }
    return found;
}

}  // namespace takt::frontend
