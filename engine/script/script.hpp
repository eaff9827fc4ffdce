#pragma once

#include "rules/sources.hpp"
#include "script/literal.hpp"
#include "script/vm.hpp"

#include <takt/script.hpp>

#include <filesystem>
#include <map>
#include <mutex>

namespace takt::detail {

/// A script that has been loaded, and the Lua states that run it. Threads share it, and each call
/// borrows a state. Once its model is built, only the spare states change.
class Script {
public:
    /// The files that its latest root requires come from `folder` or, failing that, from among the
    /// sources.
    Script(Sources sources, std::filesystem::path folder, std::vector<Library> libraries);

    /// With only the files that have been read.
    [[nodiscard]] const Sources& sources() const { return sources_; }
    [[nodiscard]] std::string source_of(const std::string& name, std::size_t root);

    [[nodiscard]] const std::vector<Library>& libraries() const { return libraries_; }

    /// Each throws `Error` if there is none of that name.
    [[nodiscard]] const Library& library(std::string_view name) const;
    [[nodiscard]] const Type& type(std::string_view name) const;

    /// Runs `body(vm, lua)` on a state that no other call is using.
    template <class Body>
    void enter(const Frame& frame, const Body& body) {
        const Loan loan{*this};
        loan.vm->protect(frame, [&](Lua lua) { body(*loan.vm, lua); });
    }

    /// Calls one of the script's functions. `push` gives the arguments, and `take` finds the
    /// results as the whole stack.
    template <class Push, class Take>
    void call(int function, const Frame& frame, Budget budget, const Push& push, const Take& take) {
        enter(frame, [&](Vm& vm, Lua lua) {
            vm.begin_call(budget);
            vm.push_function(function);
            push(lua);
            lua_call(lua, lua_gettop(lua) - 1, LUA_MULTRET);
            luaL_checkstack(lua, LUA_MINSTACK, nullptr);
            vm.end_call();
            take(lua);
        });
    }

    std::vector<Declaration> declarations;
    std::map<std::string, Type, std::less<>> types;
    Type parameters;

    /// For the components that their owners insert.
    std::map<TypeId, std::function<void(UpdateSet&, Entity, ValueView)>> on_init;

private:
    struct Loan {
        explicit Loan(Script& from);
        Loan(const Loan&) = delete;
        Loan& operator=(const Loan&) = delete;
        ~Loan();

        Script& script;
        std::unique_ptr<Vm> vm;
    };

    [[nodiscard]] std::string find_source(const std::string& name, std::size_t root) const;

    Sources sources_;
    std::vector<ScriptFile> offered_;  ///< Only while it loads, as is the folder.
    std::filesystem::path folder_;
    std::vector<Library> libraries_;
    std::mutex mutex_;
    std::size_t states_ = 1;
    std::vector<std::unique_ptr<Vm>> spare_;  ///< Has room for all `states_`.
};

}  // namespace takt::detail
