#include "rules/conflicts.hpp"

#include <algorithm>
#include <tuple>

namespace takt::detail {
namespace {

bool is_undeclared(const Rule& rule) {
    bool reaches_world = rule.reaches_world;
    for_each_part(rule, [&](const Rule& part) { reaches_world |= part.reaches_world; });
    return reaches_world && !rule.declares;
}

/// Calls `add` with each rule that `rule` uses through its parameters or its result.
template <class Add>
void for_each_callee(const Plan& plan, const Rule& rule, bool guesses, Add add) {
    for (const Dependency& dependency : rule.dependencies) {
        if (dependency.provided) {
            add(static_cast<const Rule*>(dependency.found));
        }
    }
    for (const Type& action : rule.actions) {
        std::ranges::for_each(plan.of(info_of(action)).translators, add);
    }
    for (std::size_t id = 0; guesses && rule.any_action && id != plan.rules.size(); ++id) {
        if (plan.rules[id].kind == RuleKind::translator || plan.rules[id].is_action) {
            add(&plan.rules[id]);
        }
    }
}

/// A conflict between two systems, identified by their positions in the stage.
struct Pair {
    std::uint32_t first;
    std::uint32_t second;
    std::string_view key;
    Conflict::Kind kind;
};

/// Pairs each system with the earlier ones that it conflicts with.
class Pairing {
public:
    void add(std::uint32_t position, const Footprint& footprint) {
        for (const std::uint32_t earlier : footprint.undeclared ? all_ : undeclared_) {
            pairs.push_back({earlier, position, "*", Conflict::Kind::undeclared});
        }
        all_.push_back(position);
        if (footprint.undeclared != nullptr) {
            undeclared_.push_back(position);
            return;
        }
        for (const TypeAccess& access : footprint.accesses) {
            add(position, access);
        }
    }

    std::vector<Pair> pairs;

private:
    struct Users {
        std::vector<std::uint32_t> readers;
        std::vector<std::uint32_t> writers;
    };

    void add(std::uint32_t position, const TypeAccess& access) {
        using Kind = Conflict::Kind;
        Users& users = by_type_[access.type->id];
        for (const std::uint32_t writer : users.writers) {
            pairs.push_back({writer, position, access.type->name,
                             access.writes ? Kind::write_write : Kind::write_read});
        }
        for (std::size_t i = 0; access.writes && i != users.readers.size(); ++i) {
            pairs.push_back({users.readers[i], position, access.type->name, Kind::read_write});
        }
        (access.writes ? users.writers : users.readers).push_back(position);
    }

    boost::unordered_flat_map<TypeId, Users> by_type_;
    std::vector<std::uint32_t> all_;
    std::vector<std::uint32_t> undeclared_;
};

}  // namespace

Footprint footprint_of(const Plan& plan, const Rule& system, bool guesses) {
    Footprint footprint;
    std::vector<const Rule*> reached{&system};
    const auto reach = [&](const Rule* rule) {
        if (std::ranges::find(reached, rule) == reached.end()) {
            reached.push_back(rule);
        }
    };
    for (std::size_t next = 0; next != reached.size();) {  // The loop appends to `reached`.
        const Rule& rule = *reached[next++];
        if (footprint.undeclared == nullptr && is_undeclared(rule)) {
            footprint.undeclared = &rule;
        }
        for_each_callee(plan, rule, guesses, reach);
        for (const TypeAccess& access : accesses_of(rule)) {
            if (const Rule* acceptor = plan.of(*access.type).acceptor; acceptor && access.writes) {
                reach(acceptor);
            }
            const auto known = std::ranges::find(footprint.accesses, *access.type, type_in);
            if (known == footprint.accesses.end()) {
                footprint.accesses.push_back(access);
            } else {
                known->writes = known->writes || access.writes;
            }
        }
    }
    return footprint;
}

std::vector<Conflict> conflicts_of(const Plan& plan) {
    std::vector<Conflict> conflicts;
    for (const StagePlan& stage : plan.stages) {
        Pairing pairing;
        for (std::uint32_t position = 0; position != stage.systems.size(); ++position) {
            if (const Rule& system = *stage.systems[position].rule; system.callable) {
                pairing.add(position, footprint_of(plan, system));
            }
        }
        std::ranges::sort(pairing.pairs, {}, [](const Pair& pair) {
            return std::tuple{pair.first, pair.second, pair.key};
        });
        for (const Pair& pair : pairing.pairs) {
            conflicts.push_back({stage.stage, stage.systems[pair.first].rule->name,
                                 stage.systems[pair.second].rule->name, std::string{pair.key},
                                 pair.kind});
        }
    }
    return conflicts;
}

}  // namespace takt::detail
