// Phase 1, wire: checks the names of rules, and injects what rules need.

#include "rules/plan.hpp"
#include "text/words.hpp"
#include "types/digest.hpp"

namespace takt::detail {
namespace {

void check_rule_names(std::vector<Rule>& rules) {
    boost::unordered_flat_map<std::string, const Rule*> by_name;
    for (Rule& rule : rules) {
        if (rule.name.empty()) {
            throw Error{placed_label_of(rule) +
                        " has no name: give it one, in a class with builder.name(\"...\")"};
        }
        if (const auto [other, fresh] = by_name.emplace(rule.name, &rule); !fresh) {
            throw Error{placed_label_of(rule) + " has the same name as " +
                        placed_label_of(*other->second) + ": rename one"};
        }
        rule.name_hash = digest(rule.name);
    }
}

/// The `T` in "... [with T = Prices; ...]" (GCC) or "... [T = Prices]" (Clang).
std::string class_name(const ClassId& id) {
    const std::size_t start = id.pretty_name.find("T = ") + 4;
    const std::size_t end = id.pretty_name.find_first_of(";]", start);
    return std::string{id.pretty_name.substr(start, end - start)};
}

/// What `candidate` offers to meet `dependency`, or null.
const void* offer(const Rule& candidate, const Dependency& dependency) {
    if (dependency.provided) {
        return candidate.provides == dependency.wanted ? &candidate : nullptr;
    }
    if (!candidate.object) {
        return nullptr;
    }
    return dependency.wanted->catch_pointer(candidate.throw_object, candidate.object.get());
}

void inject(const Rule& rule, Dependency& dependency, const std::vector<Rule>& rules) {
    std::vector<std::string> matches;
    for (const Rule& candidate : rules) {
        if (const void* found = offer(candidate, dependency)) {
            dependency.found = found;
            matches.push_back(placed_label_of(candidate));
        }
    }
    const std::string needs = placed_label_of(rule) + " needs " + class_name(*dependency.wanted);
    if (matches.empty()) {
        throw Error{needs + (dependency.provided
                                 ? ", which no provider returns: register one with provide"
                                 : ", which no system is or derives from: register one with add")};
    }
    if (matches.size() > 1) {
        throw Error{needs + ", which could be " + join(matches, " or ") +
                    ": keep one, or ask for a more exact type"};
    }
}

}  // namespace

void wire(std::vector<Rule>& rules) {
    check_rule_names(rules);
    for (Rule& rule : rules) {
        for (Dependency& dependency : rule.dependencies) {
            inject(rule, dependency, rules);
        }
    }
}

}  // namespace takt::detail
