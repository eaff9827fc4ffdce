#include "lua/vm.hpp"

#include "lua/api/api.hpp"
#include "lua/sandbox/instrument.hpp"
#include "lua/script.hpp"

#include <takt/platform.hpp>

#include <cstdlib>

namespace takt::frontend {
namespace {

const char* const functions_key = "takt.functions";

const char* const counter_key = "takt.counter";

Error out_of_memory() {
    return Error{"the script went over its " + std::to_string(Vm::max_bytes >> 20U) +
                 " MiB of memory"};
}

struct ProtectedCall {
    const void* body;
    void (*call)(const void*, Lua);
};

int run_protected_call(Lua lua) {
    const auto& pending = *static_cast<const ProtectedCall*>(lua_touserdata(lua, 1));
    lua_pop(lua, 1);
    pending.call(pending.body, lua);
    return 0;
}

/// Returns the function that runs every protected call. It stays at the bottom of the stack.
int make_entry_point(Lua lua) {
    lua_newtable(lua);
    lua_pushvalue(lua, -1);
    lua_setfield(lua, LUA_REGISTRYINDEX, functions_key);
    if (luaL_dostring(lua, "local steps = 0 return function() return steps end")) {
        lua_error(lua);
    }
    lua_pushvalue(lua, -1);
    lua_setfield(lua, LUA_REGISTRYINDEX, counter_key);
    lua_pushcclosure(lua, bound<run_protected_call>, 2);
    return 1;
}

}  // namespace

std::string place_in_script(Lua lua) {
    lua_Debug frame{};
    for (int level = 0; lua_getstack(lua, level, &frame) != 0; ++level) {
        if (lua_getinfo(lua, "Sl", &frame) != 0 && frame.currentline > 0) {
            return std::string{frame.source + 1} + ':' + std::to_string(frame.currentline) + ": ";
        }
    }
    return {};
}

void raise_in_script(Lua lua) {
    try {
        throw;
    } catch (const Error& error) {
        push_text(lua, place_in_script(lua) + error.what());
    } catch (...) {
        vm_of(lua).halt();
        lua_pushliteral(lua, "the call has ended");
    }
    lua_error(lua);
    std::abort();  // Not reached.
}

Vm::Vm(Script& script, bool is_first)
    : script_{script}, is_first_{is_first}, lua_{lua_newstate(allocate, this), lua_close} {
    if (!lua_) {
        throw std::bad_alloc{};
    }
    *static_cast<Vm**>(lua_getextraspace(lua_.get())) = this;
    lua_pushcfunction(lua_.get(), make_entry_point);
    if (lua_pcall(lua_.get(), 0, 1, 0) != LUA_OK) {
        throw std::bad_alloc{};
    }
    protect({}, [&](Lua) { load(); });
}

void* Vm::allocate(void* self, void* block, std::size_t old_size, std::size_t size) {
    Vm& vm = *static_cast<Vm*>(self);
    old_size = block == nullptr ? 0 : old_size;
    if (size == 0) {
        vm.bytes_ -= old_size;
        vm.heap_.release(block, old_size);
        return nullptr;
    }
    if (size > old_size && size - old_size > max_bytes - vm.bytes_) {
        vm.failed_allocation_ = FailedAllocation::over_the_limit;
        return nullptr;
    }
    void* moved = vm.heap_.resize(block, size);
    if (moved == nullptr) {
        vm.failed_allocation_ = FailedAllocation::refused_by_the_system;
    } else {
        vm.bytes_ += size - old_size;
        vm.allocated_ += size;
    }
    return moved;
}

int Vm::refill_steps(Lua lua) {
    vm_of(lua).spend(steps_between_refills + 1);
    lua_pushinteger(lua, steps_between_refills);
    return 1;
}

Vm::NamedType Vm::find_type(std::string_view name) const {
    const Type& found = script_.type(name);
    return {found.name(), &found};
}

void Vm::load() {
    Lua lua = lua_.get();
    begin_call(Budget::for_all);
    open_sandbox(lua);
    open_api(lua);
    for (const ScriptSources::Root& each : script_.sources().roots) {
        run_file(each.name);
        lua_pop(lua, 1);
        ++root;
    }
    loading_ = false;
    assigned_.erase(std::string{step_counter});
    lua_getfield(lua, LUA_REGISTRYINDEX, functions_key);
    watched_ = freeze(lua, lua_gettop(lua), assigned_);
}

void Vm::run_file(const std::string& name, std::string_view module) {
    Lua lua = lua_.get();
    const std::string source = without_preamble(script_.source_of(name, root));
    const auto compile = [&](const std::string& text) {
        if (luaL_loadbufferx(lua, text.data(), text.size(), ('@' + name).c_str(), "t") != LUA_OK) {
            lua_error(lua);
        }
    };
    compile(source);  // Compile the original first, so that syntax errors refer to its text.
    lua_pop(lua, 1);
    if (!compares_decimals_) {
        compares_decimals_ = mentions(source, "exact_decimals");
    }
    compile(instrumented(source, name, *compares_decimals_));
    add_assigned_upvalues(lua, assigned_);
    lua_pushcfunction(lua, bound<refill_steps>);
    lua_call(lua, 1, 1);
    lua_getfield(lua, LUA_REGISTRYINDEX, counter_key);
    lua_upvaluejoin(lua, -2, 1, -1, 1);
    lua_pop(lua, 1);
    if (!module.empty()) {
        push_text(lua, module);
        push_text(lua, name);
    }
    lua_call(lua, module.empty() ? 0 : 2, 1);
}

void Vm::run(const Frame& lent, const void* body, void (*call)(const void*, Lua)) {
    // Lua orders strings, and writes and reads numbers, by the thread's locale.
    const platform::ScopedCLocale locale;
    Lua lua = lua_.get();
    frame = lent;
    ProtectedCall pending{body, call};
    lua_pushvalue(lua, 1);
    lua_pushlightuserdata(lua, &pending);
    const int status = lua_pcall(lua, 1, 0, 0);
    frame = {};
    if (status == LUA_OK) {
        return;
    }
    const std::string message = lua_type(lua, -1) == LUA_TSTRING
                                    ? std::string{check_text(lua, -1)}
                                    : std::string{"the script raised a "} + luaL_typename(lua, -1);
    lua_settop(lua, 1);
    sets.clear();
    ++set_generation;
    watched_.restore(lua);
    if (halted_) {
        std::rethrow_exception(std::exchange(halted_, {}));
    }
    if (ran_out_of_memory(status)) {
        std::rethrow_exception(memory_failure());
    }
    throw Error{message};
}

// If the machine ran out of memory, the rule is not at fault: a continued tick would not replay.
std::exception_ptr Vm::memory_failure() const {
    return failed_allocation_ == FailedAllocation::refused_by_the_system
               ? std::make_exception_ptr(std::bad_alloc{})
               : std::make_exception_ptr(out_of_memory());
}

void Vm::reset_call_state() {
    sets.clear();
    ++set_generation;
    if (const std::string changed = watched_.restore(lua_.get()); !changed.empty()) {
        throw Error{"the script changed " + changed +
                    ", a variable from its loading: keep state in the world"};
    }
}

void Vm::halt() {
    halted_ = halted_ ? halted_ : std::current_exception();
    steps_left_ = -1;
}

void Vm::go_over_budget() {
    const std::string problem =
        allocated_ > most_allocated
            ? "the script allocated over 4 GiB in one call"
            : "the script took over " + std::to_string(budget_) + " steps in one call";
    try {
        throw Error{place_in_script(lua_.get()) + problem};
    } catch (const Error&) {
        halt();
        throw;
    }
}

void Vm::check_limits_after(int status) {
    if (ran_out_of_memory(status) && !halted_) {
        halted_ = memory_failure();
        steps_left_ = -1;
    }
    spend(0);
}

int Vm::keep_function() {
    Lua lua = lua_.get();
    lua_getfield(lua, LUA_REGISTRYINDEX, functions_key);
    lua_insert(lua, -2);
    lua_rawseti(lua, -2, ++functions_);
    lua_pop(lua, 1);
    return functions_;
}

std::string Vm::place_of(int function) const {
    lua_Debug about{};
    push_function(function);
    lua_getinfo(lua_.get(), ">S", &about);
    return std::string{about.source + 1} + ':' + std::to_string(about.linedefined) + ": ";
}

}  // namespace takt::frontend
