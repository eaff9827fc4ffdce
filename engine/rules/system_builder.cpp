#include <takt/system_builder.hpp>

#include "rules/rule_book.hpp"

#include <algorithm>

namespace takt {
namespace {

using detail::ColumnUse;
using detail::Presence;
using detail::Rule;

/// Calls `edit` on the system's columns of each type, first adding a filter-only column if needed.
template <class Edit>
void edit_columns(Rule& system, const std::vector<Type>& components, Edit edit) {
    for (const Type& type : components) {
        if (type.kind() != Kind::record) {
            throw Error{located_label_of(system) + " names " + type.name() +
                        " as a component, but only a record can be one"};
        }
        if (std::ranges::count(system.columns, type, &ColumnUse::type) == 0) {
            system.columns.push_back(
                {.type = type, .presence = Presence::optional, .filter_only = true});
        }
        for (ColumnUse& column : system.columns) {
            if (column.type == type) {
                edit(column);
            }
        }
    }
}

}  // namespace

SystemBuilder SystemBuilder::name(RuleName name) {
    book().edit(system_).name = std::move(name.text);
    book().edit(system_).where = name.where;
    return *this;
}

SystemBuilder SystemBuilder::formerly(std::string name) {
    book().edit(system_).former_names.push_back(std::move(name));
    return *this;
}

SystemBuilder SystemBuilder::stage(Stage stage) {
    book().edit(system_).stage = std::move(stage);
    book().edit(system_).has_stage = true;
    return *this;
}

SystemBuilder SystemBuilder::before(std::string other) {
    RuleBuilder{book(), system_}.before(std::move(other));
    return *this;
}

SystemBuilder SystemBuilder::after(std::string other) {
    RuleBuilder{book(), system_}.after(std::move(other));
    return *this;
}

SystemBuilder SystemBuilder::priority(std::int32_t priority) {
    book().edit(system_).priority = priority;
    book().edit(system_).has_priority = true;
    return *this;
}

SystemBuilder SystemBuilder::owns(const Type& type) {
    if (type.kind() != Kind::record && type.kind() != Kind::table) {
        throw Error{type.name() + " cannot be owned: only a component, resource or table can"};
    }
    book().edit(system_).owned.push_back(type);
    return *this;
}

SystemBuilder SystemBuilder::reads(const std::vector<Type>& types) {
    RuleBuilder{book(), system_}.reads(types);
    return *this;
}

SystemBuilder SystemBuilder::writes(const std::vector<Type>& types) {
    RuleBuilder{book(), system_}.writes(types);
    return *this;
}

SystemBuilder SystemBuilder::every(std::int64_t period, std::int64_t offset) {
    Rule& system = book().edit(system_);
    if (offset < 0 || offset >= period) {
        throw Error{located_label_of(system) + " cannot run every " + std::to_string(period) +
                    " ticks at offset " + std::to_string(offset) +
                    ": the period must be 1 or more, and the offset from 0 to below it"};
    }
    system.periods.push_back(
        {static_cast<std::uint64_t>(period), static_cast<std::uint64_t>(offset)});
    return *this;
}

SystemBuilder SystemBuilder::with(const std::vector<Type>& components) {
    return narrow(components, Presence::required);
}

SystemBuilder SystemBuilder::without(const std::vector<Type>& components) {
    return narrow(components, Presence::excluded);
}

SystemBuilder SystemBuilder::narrow(const std::vector<Type>& components, Presence presence) {
    Rule& system = book().edit(system_);
    edit_columns(system, components, [&](ColumnUse& column) {
        if (column.presence != Presence::optional && column.presence != presence) {
            throw Error{located_label_of(system) + " both requires and excludes " +
                        column.type.name() + ", so it could never match"};
        }
        column.presence = presence;
        column.filter_only = false;
    });
    return *this;
}

SystemBuilder SystemBuilder::changed(const std::vector<Type>& components) {
    return watch(components, detail::watch_all);
}

SystemBuilder SystemBuilder::added(const std::vector<Type>& components) {
    return watch(components, detail::watch_added);
}

SystemBuilder SystemBuilder::removed(const std::vector<Type>& components) {
    return watch(components, detail::watch_removed);
}

SystemBuilder SystemBuilder::watch(const std::vector<Type>& components, detail::Watch changes) {
    edit_columns(book().edit(system_), components,
                 [&](ColumnUse& column) { column.watch |= changes; });
    return *this;
}

SystemBuilder SystemBuilder::reads_events(const std::vector<Type>& events) {
    std::vector<Type>& known = book().edit(system_).events;
    for (const Type& event : events) {
        if (std::ranges::count(known, event) == 0) {
            known.push_back(event);
        }
    }
    return *this;
}

SystemBuilder SystemBuilder::given(const Type& type) {
    static_cast<void>(type.kind());  // Throws if `type` is empty.
    book().edit(system_).dependencies.push_back(
        {.wanted = nullptr, .provided = true, .type = type});
    return *this;
}

SystemBuilder SystemBuilder::acts(const std::optional<std::vector<Type>>& actions) {
    Rule& system = book().edit(system_);
    if (system.shape != SystemKind::query) {
        throw Error{located_label_of(system) +
                    " is not a query, so it cannot be an agent: register it with each"};
    }
    system.kind = Kinds::agent;
    system.any_action = !actions;
    system.actions = actions.value_or(std::vector<Type>{});
    return *this;
}

SystemBuilder SystemBuilder::reads_receipts() {
    Rule& system = book().edit(system_);
    if (system.kind != Kinds::agent) {
        throw Error{located_label_of(system) +
                    " is not an agent, so it gets no receipts: call acts first"};
    }
    system.reads_receipts = true;
    return *this;
}

SystemBuilder SystemBuilder::parallel() {
    book().edit(system_).parallel = true;
    return *this;
}

SystemBuilder SystemBuilder::serial() {
    book().edit(system_).parallel = false;
    return *this;
}

SystemBuilder SystemBuilder::fix_tasks(std::int64_t count) {
    detail::check_task_count(book().rules()[system_], count);
    return tasks([count] { return count; });
}

SystemBuilder SystemBuilder::batch_size(std::int64_t items) {
    Rule& system = book().edit(system_);
    if (items < 1) {
        throw Error{located_label_of(system) + " needs a batch size of 1 or more"};
    }
    system.batch_size = static_cast<std::size_t>(items);
    return *this;
}

SystemBuilder SystemBuilder::attach(Rule&& part) {
    Rule& system = book().edit(system_);
    if (part.kind == Kinds::condition) {
        system.conditions.push_back(std::move(part));
    } else if (part.kind == Kinds::task_count) {
        system.task_count.assign(1, part);
    } else {
        // The scatter stays last, however the calls were ordered.
        const auto scatter = std::ranges::find(system.post_steps, Kinds::scatter, &Rule::kind);
        system.post_steps.insert(scatter, std::move(part));
    }
    return *this;
}

}  // namespace takt
