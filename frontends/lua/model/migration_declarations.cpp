// Declarations of how to migrate stored or live rows that have an older form of their type.

#include "lua/api/api.hpp"
#include "lua/model/builder.hpp"

namespace takt::frontend {
namespace {

std::function<void(ValueView, ValueRef)> converter(const Builder& builder, int function) {
    return [script = builder.script, function](ValueView old, ValueRef now) {
        const auto push = [&](Lua lua) {
            push_value(lua, old);
            push_value(lua, now);
        };
        script->call(function, {}, Budget::for_one, push, [&](Lua lua) {
            read_result(lua, function, "a conversion must return the row", now);
        });
    };
}

const UntypedValue& by_field(const UntypedValue& table) {
    if (table && table.as_table().keys.size() != table.items.size()) {
        throw Error{"expected a table by field, such as { gold = ... }"};
    }
    return table;
}

void declare_migration(Builder& builder, const Declaration& call) {
    const UntypedValue& changes = call.arguments[1];
    allow_options(changes, {"formerly", "renamed", "dropped", "converted"});
    Migration migration =
        builder.schedule.migrate(builder.script->type(call.arguments[0].as_text()));
    for (std::string& name : changes["formerly"].as_texts()) {
        migration.formerly(std::move(name));
    }
    for (const std::string& field : by_field(changes["renamed"]).keys) {
        migration.renamed(field, changes["renamed"][field].as_text());
    }
    for (std::string& field : changes["dropped"].as_texts()) {
        migration.dropped(std::move(field));
    }
    for (const std::string& field : by_field(changes["converted"]).keys) {
        migration.converted(field, converter(builder, changes["converted"][field].as_function()));
    }
}

void declare_forgotten(Builder& builder, const Declaration& call) {
    builder.schedule.forget(call.arguments[0].as_text());
}

}  // namespace

std::vector<DeclarationKind> migration_declarations() {
    constexpr auto phase = DeclarationKind::Phase::rules;
    return {{"migrate", phase, declare_migration}, {"forget", phase, declare_forgotten}};
}

}  // namespace takt::frontend
