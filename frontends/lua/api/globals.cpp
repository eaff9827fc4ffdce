// The globals `takt` and `require`. Declarations are recorded here, and resolved after loading.

#include "lua/api/api.hpp"
#include "lua/model/builder.hpp"
#include "lua/values/exact_decimal.hpp"
#include "lua/values/lazy_table.hpp"

#include <takt/text.hpp>

#include <algorithm>

namespace takt::frontend {
namespace {

const char* const modules_key = "takt.modules";
constexpr char resource_key = 0;  // Its address is a key in the registry.

void require_loading(Lua lua, const std::string& what) {
    if (!vm_of(lua).is_loading()) {
        throw Error{what + " works only while the script loads: call it at the top level"};
    }
}

void note_declaration(Lua lua, const std::string& kind) {
    require_loading(lua, "takt." + kind);
    Declaration declaration{kind, {}, {UntypedValue::Form::list}, vm_of(lua).root};
    for (int i = 1, count = lua_gettop(lua); i <= count; ++i) {
        declaration.arguments.items.push_back(read_argument(lua, i));
    }
    if (lua_Debug caller{};
        lua_getstack(lua, 1, &caller) != 0 && lua_getinfo(lua, "Sl", &caller) != 0) {
        declaration.where = SourceLocation::of(
            caller.source + 1, static_cast<std::uint32_t>(std::max(caller.currentline, 0)));
    }
    if (Vm& vm = vm_of(lua); !vm.is_repeating_load()) {
        vm.script().declarations.push_back(std::move(declaration));
    }
}

void push_constant(Lua lua, std::size_t number) {
    lua_pushinteger(lua, static_cast<lua_Integer>(number));
}

std::size_t constant_of(Lua lua, int upvalue) {
    return static_cast<std::size_t>(lua_tointeger(lua, lua_upvalueindex(upvalue)));
}

int declare(Lua lua) {
    note_declaration(lua, declaration_kinds().at(constant_of(lua, 1)));
    return 0;
}

int call_library(Lua lua) {
    const Frame& frame = check_frame(lua);
    const Library& library = vm_of(lua).script().libraries().at(constant_of(lua, 1));
    const Library::Function& function = library.functions.at(constant_of(lua, 2));
    std::vector<Value> arguments;
    for (const Type& type : function.parameters) {
        const int at = static_cast<int>(arguments.size()) + 2;
        arguments.push_back(lua_isnone(lua, at) ? Value{type} : read_value(lua, at, type));
    }
    push_value(lua,
               function.call(frame.world(), function.draws ? &frame.rng() : nullptr, arguments));
    return 1;
}

/// Records a library's declaration, with the names of the library and the rule before its
/// arguments.
int declare_in_library(Lua lua) {
    const Library& library = vm_of(lua).script().libraries().at(constant_of(lua, 1));
    push_text(lua, library.name);
    push_text(lua, library.rules.at(constant_of(lua, 2)).name);
    lua_rotate(lua, 1, 2);
    note_declaration(lua, library_rule_kind);
    return 0;
}

int use_library(Lua lua) {
    const Script& script = vm_of(lua).script();
    const Library& library = script.library(check_text(lua, 1));
    note_declaration(lua, "use");
    lua_newtable(lua);
    for (const auto& [alias, type] : library.types) {
        push_text(lua, type.name());
        lua_setfield(lua, -2, alias.c_str());
    }
    const auto add_all = [&](const auto& members, lua_CFunction body) {
        for (std::size_t i = 0; i != members.size(); ++i) {
            push_constant(lua, static_cast<std::size_t>(&library - script.libraries().data()));
            push_constant(lua, i);
            lua_pushcclosure(lua, body, 2);
            lua_setfield(lua, -2, members[i].name.c_str());
        }
    };
    add_all(library.functions, bound<call_library>);
    add_all(library.rules, bound<declare_in_library>);
    return 1;
}

// How `==` is compiled is decided before the main file runs, by whether it names this function.
int use_exact_decimals(Lua lua) {
    require_loading(lua, "takt.exact_decimals");
    if (!vm_of(lua).compares_decimals()) {
        throw Error{
            "call takt.exact_decimals() in the model's main file, as it affects every file"};
    }
    open_exact_decimals(lua);
    return 1;
}

int mark_if_alive(Lua lua) {
    const Entity entity = check_entity(lua, 1);
    lua_newtable(lua);
    entity ? push_entity(lua, entity) : lua_pushboolean(lua, 0);
    lua_setfield(lua, -2, "if_alive");
    return 1;
}

int require_module(Lua lua) {
    require_loading(lua, "require");
    std::string file{check_text(lua, 1)};
    if (file.empty() || file[0] == '.' || file.find("..") != std::string::npos ||
        file.find_first_of(std::string_view{"/\\\0", 3}) != std::string::npos) {
        throw Error{
            "require takes a name such as \"rules.tax\", for rules/tax.lua in the model's folder"};
    }
    std::ranges::replace(file, '.', '/');
    file += ".lua";
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, modules_key);
    const int modules = lua_gettop(lua);
    if (lua_getfield(lua, modules, file.c_str()) == LUA_TNIL) {
        lua_pushboolean(lua, 0);
        lua_setfield(lua, modules, file.c_str());
        vm_of(lua).run_file(file, check_text(lua, 1));
        if (lua_toboolean(lua, -1) == 0) {
            lua_pushboolean(lua, 1);
        }
        lua_pushvalue(lua, -1);
        lua_setfield(lua, modules, file.c_str());
    } else if (lua_toboolean(lua, -1) == 0) {
        throw Error{in_quotes(file) + " requires itself"};
    }
    return 1;
}

}  // namespace

void open_api(Lua lua) {
    describe_objects(lua);
    describe_lazy_tables(lua);
    vm_of(lua).spare_tables.describe(lua);
    lua_register(lua, "require", bound<require_module>);
    lua_newtable(lua);
    for (std::size_t i = 0; i != declaration_kinds().size(); ++i) {
        push_constant(lua, i);
        lua_pushcclosure(lua, bound<declare>, 1);
        declaration_kinds()[i] == library_rule_kind
            ? lua_pop(lua, 1)
            : lua_setfield(lua, -2, declaration_kinds()[i].c_str());
    }
    set_functions(lua, {{"use", bound<use_library>},
                        {"if_alive", bound<mark_if_alive>},
                        {"exact_decimals", bound<use_exact_decimals>}});
    lua_getfield(lua, -1, "resource");
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &resource_key);
    lua_setglobal(lua, "takt");
}

bool is_resource_marker(Lua lua, int at) {
    if (!lua_isfunction(lua, at)) {
        return false;
    }
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &resource_key);
    const bool same = lua_rawequal(lua, at, -1) != 0;
    lua_pop(lua, 1);
    return same;
}

}  // namespace takt::frontend
