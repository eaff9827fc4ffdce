#include "cli/output/observations.hpp"

#include "cli/output/csv_cell.hpp"
#include "cli/run_arguments.hpp"
#include "format/catalog.hpp"
#include "rules/access.hpp"

namespace takt::detail {
namespace {

void write_header(std::ostream& out, const std::vector<std::string>& columns) {
    out << "tick";
    for (const std::string& name : columns) {
        out << ',' << csv_text(name);
    }
    out << '\n';
}

template <class Cells>
void write_row(std::ostream& out, std::uint64_t tick, const Cells& cells) {
    std::string line = std::to_string(tick);
    for (const ValueView& cell : cells) {
        line.append(",").append(csv_value(cell));
    }
    out << line << '\n';
}

/// By its name if it still has one, and else by its id. Empty for no actor.
std::string actor_cell(const World& world, Entity actor) {
    const std::string_view name = world.name_of(actor);
    return name.empty() ? csv_value(ValueView::of(actor)) : csv_text(name);
}

/// Whether the world holds no rows of a type, and no rule says that it could.
bool has_no_place(const Type& type, const Plan& plan, const World& world) {
    const auto names_it = [&](const Rule& rule) {
        return std::ranges::count(rule.owned, type) != 0 ||
               std::ranges::count(touches_of(rule), info_of(type), type_in) != 0;
    };
    return FlatRows{type}.count(world) == 0 && std::ranges::none_of(plan.rules, names_it);
}

[[noreturn]] void refuse_event(const std::string& name) {
    throw Error{"--panel: " + name + " is an event, which has no rows: write it with --events " +
                name + "=FILE.csv"};
}

}  // namespace

Observations::Observations(const Model& model, const RunArguments& arguments, Catalog& catalog,
                           const World& world, OutputFiles& files)
    : every_{parse_count("--every", arguments.every.value_or("1"), UINT64_MAX, 1)} {
    if (arguments.every && !arguments.metrics && arguments.panels.empty()) {
        throw Error{"--every needs --metrics or --panel"};
    }
    if (arguments.metrics) {
        metrics_ = &files.open(*arguments.metrics, "--metrics");
        write_header(*metrics_, model.metric_names());
    }
    for (const std::string& argument : arguments.panels) {
        const auto [name, path] = split_assignment(argument, "--panel TYPE=FILE.csv");
        const Type type = parse_type(catalog, "--panel", name);
        const TypeRules& rules = catalog.plan()->of(info_of(type));
        const bool may_be_event = has_no_place(type, *catalog.plan(), world);
        if (may_be_event && !(rules.handlers.empty() && rules.readers.empty())) {
            refuse_event(name);
        }
        panels_.push_back(
            {type, FlatRows{type}, &files.open(path, "--panel " + name), may_be_event});
        write_header(*panels_.back().out, panels_.back().rows.columns());
    }
    if (arguments.rejections) {
        rejections_ = &files.open(*arguments.rejections, "--rejections");
        write_header(*rejections_,
                     {"stage", "origin", "actor", "code", "reason", "rule", "source"});
    }
    for (const std::string& argument : arguments.events) {
        const auto [name, path] = split_assignment(argument, "--events TYPE=FILE.csv");
        const Type type = parse_type(catalog, "--events", name);
        if (type.kind() == Kind::table) {
            throw Error{"--events: " + name + " is a table, not an event: write it with --panel"};
        }
        events_.push_back(
            {type, flat_fields(type, {"tick", "actor"}), &files.open(path, "--events " + name)});
        std::vector<std::string> columns{"actor"};
        for (const FlatField& field : events_.back().fields) {
            columns.push_back(field.name);
        }
        write_header(*events_.back().out, columns);
    }
}

void Observations::write_rejections(const TickReport& report, const World& world) const {
    for (const Explanation& each : report.rejections) {
        const std::string source =
            each.where.line == 0 ? "" : each.where.file + (':' + std::to_string(each.where.line));
        *rejections_ << std::to_string(report.tick) << ',' << csv_text(each.stage) << ','
                     << csv_text(each.origin) << ',' << actor_cell(world, each.actor) << ','
                     << each.code << ',' << csv_text(each.reason) << ',' << csv_text(each.rule)
                     << ',' << csv_text(source) << '\n';
    }
}

void Observations::write_events(const TickReport& report, const World& world) const {
    for (const EventFile& file : events_) {
        for (const Event& event : report.events) {
            if (info_of(event.value) != info_of(file.type)) {
                continue;
            }
            std::string line = std::to_string(report.tick) + ',' + actor_cell(world, event.actor);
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
        panel.may_be_event = panel.may_be_event && panel.rows.count(world) == 0;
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
        write_row(*metrics_, tick, measure());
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

}  // namespace takt::detail
