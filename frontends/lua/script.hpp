#pragma once

#include "lua/declaration.hpp"
#include "lua/vm.hpp"

#include <takt/script.hpp>

#include <atomic>
#include <filesystem>
#include <map>
#include <mutex>

namespace takt::frontend {

/// A loaded script, and the pool of Lua states (VMs) that run it. Threads share the script, and
/// each call borrows a VM. Once the model is built, only the pool changes.
class Script {
public:
    /// Loads the script. Files that the latest root file requires come from `folder` or, failing
    /// that, from `sources`.
    Script(ScriptSources sources, std::filesystem::path folder, std::vector<Library> libraries);

    /// Lists only the files that the script has read.
    [[nodiscard]] const ScriptSources& sources() const { return sources_; }
    [[nodiscard]] std::string source_of(const std::string& name, std::size_t root);

    [[nodiscard]] const std::vector<Library>& libraries() const { return libraries_; }

    /// Each lookup throws `Error` if the name is unknown.
    [[nodiscard]] const Library& library(std::string_view name) const;
    [[nodiscard]] const Type& type(std::string_view name) const;
    [[nodiscard]] const DerivedView& view(std::string_view name) const;

    /// Runs `body(vm, lua)` on a VM that no other call is using.
    template <class Body>
    void enter(const Frame& frame, const Body& body) {
        const BorrowedVm borrowed{*this};
        borrowed.vm->protect(frame, [&](Lua lua) { body(*borrowed.vm, lua); });
    }

    /// Calls one of the script's functions. `push` pushes the arguments, and `take` reads the
    /// results, which then make up the whole stack.
    template <class Push, class Take>
    void call(int function, const Frame& frame, Budget budget, const Push& push, const Take& take) {
        enter(frame, [&](Vm& vm, Lua lua) {
            vm.begin_call(budget);
            vm.push_function(function);
            push(lua);
            lua_call(lua, lua_gettop(lua) - 1, LUA_MULTRET);
            if (lua_gettop(lua) > 2) {
                luaL_checkstack(lua, LUA_MINSTACK,
                                nullptr);  // The results may have filled the stack.
            }
            vm.end_call();
            take(lua);
        });
    }

    /// Calls a function, and returns whether its first result is true as Lua sees it.
    template <class Push>
    bool holds(int function, const Frame& frame, Budget budget, const Push& push) {
        bool result = false;
        call(function, frame, budget, push, [&](Lua lua) { result = lua_toboolean(lua, 1) != 0; });
        return result;
    }

    std::vector<Declaration> declarations;
    std::map<std::string, Type, std::less<>> types;
    std::map<std::string, DerivedView, std::less<>> views;

    /// A model with only this script's parameters, if it has any, and the resources that hold them.
    std::optional<Model> parameters;
    std::vector<Type> parameter_types;

    std::atomic<bool> has_warned_of_rounding = false;

    /// By type name, the callbacks that insert a component through its owner's operations.
    std::map<std::string, std::function<void(UpdateSet&, Entity, ValueView)>> on_init;

private:
    struct BorrowedVm {
        explicit BorrowedVm(Script& from);
        BorrowedVm(const BorrowedVm&) = delete;
        BorrowedVm& operator=(const BorrowedVm&) = delete;
        ~BorrowedVm();

        Script& script;
        std::unique_ptr<Vm> vm;
    };

    [[nodiscard]] std::string find_source(const std::string& name, std::size_t root) const;

    ScriptSources sources_;
    std::vector<ScriptFile> offered_;  ///< Set only while loading, like `folder_`.
    std::filesystem::path folder_;
    std::vector<Library> libraries_;
    std::mutex mutex_;
    std::size_t states_ = 1;
    std::vector<std::unique_ptr<Vm>> spare_;  ///< Has capacity for all `states_` VMs.
};

}  // namespace takt::frontend
