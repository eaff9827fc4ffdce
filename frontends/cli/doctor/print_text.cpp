#include "cli/doctor/printers.hpp"
#include "cli/text_table.hpp"

#include <takt/text.hpp>

#include <ostream>

namespace takt::frontend {
namespace {

void print_section(std::ostream& out, const char* title, const TextTable& rows) {
    if (!rows.empty()) {
        out << title << '\n';
        print_table(out, rows, "  ");
        out << '\n';
    }
}

template <class Findings>
TextTable messages_of(const Findings& findings) {
    TextTable rows;
    for (const auto& finding : findings) {
        rows.push_back({finding.message});
    }
    return rows;
}

std::vector<std::string> row_for(const PlannedSystem& system) {
    std::vector<std::string> notes;
    if (!system.group.empty()) {
        notes.push_back("in " + system.group);
    }
    if (!system.predecessors.empty()) {
        notes.push_back("after " + join(system.predecessors));
    }
    std::vector<std::string> row{"", std::to_string(system.position), system.name,
                                 takt::to_string(ValueView::of(system.kind))};
    if (!notes.empty()) {
        row.push_back(join(notes, "; "));
    }
    return row;
}

TextTable order_of(const Diagnosis& diagnosis) {
    TextTable rows;
    for (const Stage& stage : diagnosis.outline.stages) {
        const std::size_t first = rows.size();
        for (const PlannedSystem* system : diagnosis.systems_in(stage)) {
            rows.push_back(row_for(*system));
        }
        if (rows.size() == first) {
            rows.push_back({"", "-"});
        }
        rows[first][0] = stage.name() + (diagnosis.in_fixed_loop(stage) ? " (each step)" : "");
    }
    return rows;
}

TextTable conflicts_in(const Diagnosis& diagnosis) {
    TextTable rows;
    for (const ExplainedConflict& each : diagnosis.conflicts) {
        if (each.kind != Conflict::Kind::undeclared) {
            rows.push_back({each.stage.name() + ": " + each.first + ", " + each.second + " on " +
                            each.key + " (" + to_string(each.kind) + ')'});
            rows.push_back({"  means: " + each.meaning});
            rows.push_back({"  mend: " + each.remedy});
        }
    }
    return rows;
}

}  // namespace

void print_text(std::ostream& out, const Diagnosis& diagnosis) {
    print_section(out, "Order", order_of(diagnosis));
    if (diagnosis.refusal) {
        print_section(out, "Cannot be built", {{*diagnosis.refusal}});
    }
    TextTable cycles = messages_of(diagnosis.outline.cycles);
    if (!cycles.empty()) {
        cycles.push_back({"mend: remove one before or after from each; until then it cannot run"});
    }
    print_section(out, "Cycles", cycles);
    print_section(out, "Orderings with no effect", messages_of(diagnosis.outline.idle_orderings));
    print_section(out, "Conflicts", conflicts_in(diagnosis));
    print_section(out, "Undeclared systems", messages_of(diagnosis.undeclared));
    const std::size_t count = diagnosis.findings();
    out << (count == 0 ? "no" : std::to_string(count))
        << (count == 1 ? " finding\n" : " findings\n");
}

}  // namespace takt::frontend
