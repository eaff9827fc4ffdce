// The wire phase: resolves each rule's dependencies, and sets up checks of its declared access.

#include "rules/access.hpp"
#include "rules/plan.hpp"

#include <takt/text.hpp>

namespace takt::detail {
namespace {

/// Returns the object or provider with which `candidate` satisfies `dependency`, or null.
const void* offer(const Rule& candidate, const Dependency& dependency) {
    if (dependency.type) {
        return candidate.provided && candidate.provided.element() == dependency.type ? &candidate
                                                                                     : nullptr;
    }
    if (dependency.provided) {
        return is_same_class(candidate.provides, dependency.wanted) ? &candidate : nullptr;
    }
    if (!candidate.object) {
        return nullptr;
    }
    return dependency.wanted->catch_pointer(candidate.throw_object, candidate.object.get());
}

const void* search(const Rule& rule, const Dependency& dependency, std::vector<Rule>& rules) {
    const void* found = nullptr;
    std::vector<std::string> matches;
    for (Rule& candidate : rules) {
        if (const void* offered = offer(candidate, dependency)) {
            found = offered;
            candidate.is_needed = true;
            matches.push_back(located_label_of(candidate));
        }
    }
    const std::string needs =
        located_label_of(rule) + " needs " +
        (dependency.type ? dependency.type.name() : class_name(*dependency.wanted));
    if (matches.empty()) {
        throw Error{needs + (dependency.provided
                                 ? ", which no provider returns: register one with provide"
                                 : ", which no system is or derives from: register one with add")};
    }
    if (matches.size() > 1) {
        throw Error{needs + ", which could be " + join(matches, " or ") +
                    ": keep one, or ask for a more exact type"};
    }
    return found;
}

}  // namespace

void wire(std::vector<Rule>& rules) {
    boost::unordered_flat_map<std::pair<const ClassId*, bool>, const void*> known;
    for (Rule& rule : rules) {
        const auto access = rule.declares ? std::make_shared<const Access>(rule) : nullptr;
        const auto connect = [&](Rule& callable) {
            callable.access = access;
            for (Dependency& dependency : callable.dependencies) {
                const void*& found = known[{dependency.wanted, dependency.provided}];
                found = found != nullptr && !dependency.type ? found
                                                             : search(callable, dependency, rules);
                dependency.found = found;
            }
        };
        connect(rule);
        for_each_part(rule, connect);
    }
}

}  // namespace takt::detail
