// Declarations of who may change a type's rows, and of how conflicting writes to them are merged.

#include "lua/api/api.hpp"
#include "lua/model/builder.hpp"

#include <takt/text.hpp>

namespace takt::frontend {
namespace {

void push_request(Lua lua, const RowRequest& request) {
    lua_createtable(lua, 0, 4);
    const std::string author{request.author};
    for (const auto& [name, value] : {std::pair{"creates", ValueView::of(request.creates)},
                                      {"entity", ValueView::of(request.entity)},
                                      {"key", request.key},
                                      {"author", ValueView::of(author)}}) {
        push_value(lua, value);
        lua_setfield(lua, -2, name);
    }
}

/// The arguments are `(name, types, [gate])`.
void declare_owner(Builder& builder, const Declaration& call) {
    SystemBuilder system = builder.schedule.system({call.arguments[0].as_text(), call.where});
    const UntypedValue& gate = call.arguments[2];
    for (const Type& type : builder.types(call.arguments[1])) {
        if (!gate) {
            system.owns(type);
            continue;
        }
        const auto allows = [script = builder.script, function = gate.as_function()](
                                const RowRequest& request, ValueView row, Context& ctx) {
            return script->holds(function, Frame::of(ctx), Budget::for_one, [&](Lua lua) {
                push_request(lua, request);
                push_value(lua, row, for_the_call);
                push_frame(lua);
            });
        };
        system.owns(type, allows, call.where);
    }
    take_parts(builder, system, call);
}

void declare_merge(Builder& builder, const Declaration& call) {
    const Type type = builder.script->type(call.arguments[0].as_text());
    const UntypedValue& how = call.arguments[1];
    if (how.form == UntypedValue::Form::string && how.text == "last_wins") {
        return builder.schedule.merge(type, last_wins, call.where);
    }
    const int function =
        how.expect(how.form == UntypedValue::Form::function, "a function or \"last_wins\"")
            .function;
    const auto merge = [script = builder.script, function](ValueView snapshot, ValueView staged,
                                                           ValueView proposed) {
        Value merged{proposed.type()};
        const auto push = [&](Lua lua) {
            for (const ValueView& row : {snapshot, staged, proposed}) {
                push_value(lua, row, for_the_call);
            }
        };
        script->call(function, {}, Budget::for_one, push, [&](Lua lua) {
            read_result(lua, function, "a merge must return the row", merged.edit());
        });
        return merged;
    };
    builder.schedule.merge(type, merge, call.where);
}

}  // namespace

std::vector<DeclarationKind> ownership_declarations() {
    constexpr auto phase = DeclarationKind::Phase::rules;
    return {{"owner", phase, declare_owner}, {"merge", phase, declare_merge}};
}

}  // namespace takt::frontend
