#pragma once

#include "script/frame.hpp"
#include "script/sandbox/sandbox.hpp"

#include <exception>
#include <map>

namespace takt::detail {

class Script;

/// How many steps a call may take. A step is a call of a function, or one turn of a loop.
/// What the engine does for a script costs steps too.
enum class Budget : std::int64_t {
    for_one = 1'000'000,   ///< A call for one entity, set or event.
    for_all = 50'000'000,  ///< Any other.
};

/// One Lua state, in which the script has been loaded and then frozen. It serves one call at a
/// time. Invariant: between calls, nothing that a script can reach differs from any other such
/// state's.
class Vm {
public:
    static constexpr std::size_t max_bytes = std::size_t{256} << 20U;

    /// Only the first of a script's states may read files and declare things.
    Vm(Script& script, bool is_first);
    Vm(const Vm&) = delete;
    Vm& operator=(const Vm&) = delete;
    ~Vm() = default;

    [[nodiscard]] Script& script() const { return script_; }
    [[nodiscard]] bool is_loading() const { return loading_; }
    [[nodiscard]] bool is_repeating_load() const { return loading_ && !is_first_; }

    /// Runs `body(lua)` where Lua's errors are caught, and throws them as `Error`.
    template <class Body>
    void protect(const Frame& lent, const Body& body) {
        run(lent, &body,
            [](const void* erased, Lua lua) { (*static_cast<const Body*>(erased))(lua); });
    }

    /// Within `protect`, these two go around each call of one of the script's functions.
    void begin_call(Budget budget) {
        budget_ = steps_left_ = static_cast<std::int64_t>(budget);
        allocated_ = 0;
        if (!exact.empty()) {
            exact.clear();
        }
    }
    void end_call() {
        if (!sets.empty() || !watched_.empty()) {
            tidy_up();
        }
    }

    /// Keeps the function on top, and gives its number, which is the same in every state.
    int keep_function();
    void push_function(int number) const;

    /// "file:line: " for where that function starts.
    [[nodiscard]] std::string place_of(int function) const;

    /// Runs a file of the script, and leaves its result on the stack.
    void run_file(const std::string& name);

    /// These throw if the call has gone over a limit, and go on throwing.
    void spend(std::int64_t steps) {
        if (steps > steps_left_ || allocated_ > most_allocated) [[unlikely]] {
            go_over_budget();
        }
        steps_left_ -= steps;
    }
    void go_on_after(int status);

    /// Keeps the exception in flight until the script has been left.
    void halt();

    Frame frame;
    std::size_t root = 0;  ///< While it loads, which of the roots is being run.
    std::vector<LentSet> sets;
    std::uint64_t set_era = 0;  ///< Changes whenever `sets` is emptied.
    double exponent = 0;        ///< Of the `^` that is being worked out.

    /// The values that this call was given and that Lua's numbers cannot hold, by their type and
    /// the bits of what stands for them. So one that comes back unchanged is exact.
    std::map<std::pair<TypeId, std::uint64_t>, Int128> exact;

private:
    /// In one call, garbage included.
    static constexpr std::size_t most_allocated = std::size_t{4} << 30U;

    static void* allocate(void* self, void* block, std::size_t old_size, std::size_t size);
    void run(const Frame& lent, const void* body, void (*call)(const void*, Lua));
    void load();
    [[nodiscard]] std::exception_ptr memory_failure() const;
    void tidy_up();
    [[noreturn]] void go_over_budget();

    Script& script_;
    bool is_first_;
    bool loading_ = true;
    std::size_t bytes_ = 0;
    std::size_t allocated_ = 0;
    std::int64_t budget_ = 0;
    std::int64_t steps_left_ = 0;
    std::exception_ptr halted_;
    std::set<std::string> assigned_;
    WatchedUpvalues watched_;
    int functions_ = 0;
    bool starved_ =
        false;  ///< The last allocation to fail was refused by the system, not the limit.
    std::unique_ptr<lua_State, decltype(&lua_close)> lua_;
};

inline Vm& vm_of(Lua lua) {
    return **static_cast<Vm**>(lua_getextraspace(lua));
}

/// Replaces a function of the table on top by `wrapper`, which can `call_original`.
inline void wrap(Lua lua, const char* name, lua_CFunction wrapper) {
    lua_getfield(lua, -1, name);
    lua_pushcclosure(lua, wrapper, 1);
    lua_setfield(lua, -2, name);
}

// Directly, so that its errors still name the script's line.
inline int call_original(Lua lua) {
    return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

template <double (*Work)(Lua)>
int metered(Lua lua) {
    constexpr double work_in_a_step = 16;
    const double steps = Work(lua) / work_in_a_step;
    vm_of(lua).spend(steps >= 1 ? static_cast<std::int64_t>(std::min(steps, 1e18)) : 0);
    return call_original(lua);
}

/// Makes a function of the library pay beforehand for the work that its arguments ask for.
template <double (*Work)(Lua)>
void meter(Lua lua, const char* name) {
    wrap(lua, name, bound<metered<Work>>);
}

}  // namespace takt::detail
