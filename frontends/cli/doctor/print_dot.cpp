// A schedule as a Graphviz graph. Nodes go by number, so a user's names appear only inside labels.

#include "cli/doctor/printers.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>
#include <ostream>

namespace takt::frontend {
namespace {

/// In a label, Graphviz reads backslash escapes and HTML entities.
std::string for_dot(std::string_view text) {
    std::string result;
    for (const char letter : text) {
        if (letter == '&') {
            result += "&amp;";
        } else if (letter == '"' || letter == '\\') {
            result += {'\\', letter};
        } else {
            result += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
        }
    }
    return result;
}

class Drawing {
public:
    Drawing(std::ostream& out, const Diagnosis& diagnosis) : out_{out}, diagnosis_{diagnosis} {}

    void draw(const std::string& model) {
        out_ << "digraph schedule {\n  label=\"" << for_dot(model);
        if (diagnosis_.refusal) {
            out_ << "\\n" << for_dot(*diagnosis_.refusal);
        }
        out_ << "\";\n  labelloc=t;\n  node [shape=box];\n";
        for (std::size_t number = 0; number != diagnosis_.outline.stages.size(); ++number) {
            draw_stage(number);
        }
        draw_orderings();
        for (const Conflict& conflict : diagnosis_.conflicts) {
            if (conflict.kind != Conflict::Kind::undeclared) {
                edge(conflict.first, conflict.second,
                     " [dir=none, style=dashed, color=darkorange, fontcolor=darkorange, label=\"" +
                         for_dot(conflict.key) + "\\n" + to_string(conflict.kind) + "\"]");
            }
        }
        out_ << "}\n";
    }

private:
    void draw_stage(std::size_t number) {
        const Stage& stage = diagnosis_.outline.stages[number];
        out_ << "  subgraph cluster_" << number << " {\n    label=\"\";\n    stage" << number
             << " [shape=plaintext, fontsize=18, label=\"" << for_dot(stage.name())
             << (diagnosis_.in_fixed_loop(stage) ? "\\n(each step)" : "") << "\"];\n";
        for (const PlannedSystem* system : diagnosis_.systems_in(stage)) {
            draw_system(*system);
            out_ << "    stage" << number << " -> system" << ids_.size() - 1 << " [style=invis];\n";
        }
        out_ << "  }\n";
        stages_ += (number == 0 ? "stage" : " -> stage") + std::to_string(number);
        if (number + 1 == diagnosis_.outline.stages.size()) {
            out_ << "  newrank=true;\n  { rank=same; " << stages_ << " [color=gray]; }\n";
        }
    }

    void draw_system(const PlannedSystem& system) {
        const bool undeclared =
            std::ranges::count(diagnosis_.undeclared, system.name, &UndeclaredSystem::system) != 0;
        out_ << "    system" << ids_.size() << " [label=\"" << system.position << ' '
             << for_dot(system.name) << "\\n"
             << takt::to_string(ValueView::of(system.kind))
             << (system.group.empty() ? "" : " in " + for_dot(system.group))
             << (undeclared ? "\\nundeclared: conflicts with all\", color=darkorange" : "\"")
             << "];\n";
        ids_.emplace(system.name, ids_.size());
    }

    void draw_orderings() {
        for (const PlannedSystem& system : diagnosis_.outline.systems) {
            for (const std::string& earlier : system.predecessors) {
                edge(earlier, system.name, "");
            }
        }
        for (const Cycle& cycle : diagnosis_.outline.cycles) {
            for (const auto& [earlier, later] : cycle.orderings) {
                edge(earlier, later, " [color=red, fontcolor=red, label=cycle]");
            }
        }
    }

    /// Only systems are drawn, though other rules can be in a cycle too.
    void edge(std::string_view from, std::string_view to, const std::string& attributes) {
        if (ids_.contains(from) && ids_.contains(to)) {
            out_ << "  system" << ids_.at(from) << " -> system" << ids_.at(to) << attributes
                 << ";\n";
        }
    }

    std::ostream& out_;
    const Diagnosis& diagnosis_;
    boost::unordered_flat_map<std::string_view, std::size_t> ids_;
    std::string stages_;
};

}  // namespace

void print_dot(std::ostream& out, const std::string& model, const Diagnosis& diagnosis) {
    Drawing{out, diagnosis}.draw(model);
}

}  // namespace takt::frontend
