#include "cli/output/observations.hpp"

#include "cli/output/csv_cell.hpp"
#include "cli/run_arguments.hpp"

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

}  // namespace

Observations::Observations(const Model& model, const RunArguments& arguments, Catalog& catalog,
                           OutputFiles& files)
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
        panels_.push_back({name, FlatRows{parse_type(catalog, "--panel", name)},
                           &files.open(path, "--panel " + name)});
        write_header(*panels_.back().out, panels_.back().rows.columns());
    }
}

void Observations::write(const Model& model, const World& world) {
    const std::uint64_t tick = world.tick();
    if (tick % every_ != 0) {
        return;
    }
    if (metrics_ != nullptr) {
        write_row(*metrics_, tick, model.measure(world));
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
            found.push_back("--panel " + panel.name + ": there were no rows to write");
        }
    }
    return found;
}

}  // namespace takt::detail
