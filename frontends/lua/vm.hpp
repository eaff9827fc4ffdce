#pragma once

#include "lua/frame.hpp"
#include "lua/heap.hpp"
#include "lua/sandbox/sandbox.hpp"
#include "lua/values/float_amounts.hpp"
#include "lua/values/spare_tables.hpp"

#include <exception>
#include <map>

namespace takt::frontend {

class Script;

/// How many steps a call may take. A step is one function call or one loop iteration. Work that the
/// engine does for a script also costs steps.
enum class Budget : std::int64_t {
    for_one = 1'000'000,   ///< A call for one entity, set or event.
    for_all = 50'000'000,  ///< Any other call.
};

/// One Lua state, in which the script has been loaded and then frozen. It serves one call at a
/// time. Invariant: between calls, everything that a script can reach is identical in all the
/// script's VMs.
class Vm {
public:
    static constexpr std::size_t max_bytes = std::size_t{256} << 20U;

    /// Only a script's first VM may read files and record declarations.
    Vm(Script& script, bool is_first);
    Vm(const Vm&) = delete;
    Vm& operator=(const Vm&) = delete;
    ~Vm() = default;

    [[nodiscard]] Script& script() const { return script_; }
    [[nodiscard]] bool is_loading() const { return loading_; }
    [[nodiscard]] bool is_repeating_load() const { return loading_ && !is_first_; }

    /// Runs `body(lua)` as a protected call, and rethrows Lua's errors as `Error`.
    template <class Body>
    void protect(const Frame& lent, const Body& body) {
        run(lent, &body,
            [](const void* erased, Lua lua) { (*static_cast<const Body*>(erased))(lua); });
    }

    /// Within `protect`, `begin_call` and `end_call` surround each call of a script function.
    void begin_call(Budget budget) {
        budget_ = steps_left_ = static_cast<std::int64_t>(budget);
        allocated_ = 0;
        failed_allocation_ = FailedAllocation::none;
        ++call_number_;
        lazy_tables = 0;
        if (!numbers_read.empty()) {
            numbers_read.clear();
        }
        lua_pushinteger(lua_.get(), steps_between_refills);
        lua_setupvalue(lua_.get(), counter_index, 1);
    }
    void end_call() {
        if (!sets.empty() || !watched_.empty()) {
            reset_call_state();
        }
    }

    /// Returns a number that no earlier call on this VM had.
    [[nodiscard]] std::uint64_t call_number() const { return call_number_; }

    /// Pops and stores the function on top. Returns its number, which is the same in every VM.
    int keep_function();

    /// Pushes a stored function. Call this only directly from the body of `protect`.
    void push_function(int number) const { lua_rawgeti(lua_.get(), functions_index, number); }

    /// Returns the script's type of this name. Throws `Error` if there is none.
    const Type& type(std::string_view name) {
        NamedType& recent =
            recent_types_[std::bit_cast<std::uintptr_t>(name.data()) / 16 % recent_types_.size()];
        if (recent.type == nullptr || recent.name != name) [[unlikely]] {
            recent = find_type(name);
        }
        return *recent.type;
    }

    /// Returns "file:line: " for the start of the function with this number.
    [[nodiscard]] std::string place_of(int function) const;

    /// Runs a file of the script, and leaves its result on the stack. If the file was required as
    /// `module`, it gets that name and its own as its arguments.
    void run_file(const std::string& name, std::string_view module = {});

    /// Returns whether every file that has been compiled can compare exact decimals with numbers.
    [[nodiscard]] bool compares_decimals() const { return compares_decimals_.value_or(false); }

    /// `spend` and `check_limits_after` throw once the call is over a limit, and keep throwing.
    void spend(std::int64_t steps) {
        if (steps > steps_left_ || allocated_ > most_allocated) [[unlikely]] {
            go_over_budget();
        }
        steps_left_ -= steps;
    }
    void check_limits_after(int status);

    /// Saves the current exception, to be rethrown once the script has exited.
    void halt();

    Frame frame;
    std::size_t root = 0;  ///< While loading, the index of the root file being run.
    std::vector<BorrowedSet> sets;
    std::uint64_t set_generation = 0;  ///< Changes whenever `sets` is emptied.
    double exponent = 0;               ///< The right operand of the `^` being evaluated.

    SpareTables spare_tables;
    bool has_exact_decimals = false;
    std::size_t lazy_tables = 0;  ///< How many this call has been given.
    NumbersRead numbers_read;     ///< What this call read that a Lua number may not hold exactly.

private:
    struct NamedType {
        std::string_view name;
        const Type* type = nullptr;
    };

    enum class FailedAllocation : std::uint8_t { none, over_the_limit, refused_by_the_system };

    /// The upvalues of the C function that runs the body of `protect`: the list of stored
    /// functions, and a function whose first upvalue is the step counter.
    static constexpr int functions_index = lua_upvalueindex(1);
    static constexpr int counter_index = lua_upvalueindex(2);

    /// Scripts count their own steps in Lua, and report to `spend` after this many.
    static constexpr lua_Integer steps_between_refills = 255;

    /// The limit on the bytes allocated in one call, garbage included.
    static constexpr std::uint64_t most_allocated = std::uint64_t{4} << 30U;

    static void* allocate(void* self, void* block, std::size_t old_size, std::size_t size);
    void run(const Frame& lent, const void* body, void (*call)(const void*, Lua));
    static int refill_steps(Lua lua);
    [[nodiscard]] NamedType find_type(std::string_view name) const;
    void load();

    // Lua gives the same status to a script's own `error("not enough memory")`.
    [[nodiscard]] bool ran_out_of_memory(int status) const {
        return status == LUA_ERRMEM && failed_allocation_ != FailedAllocation::none;
    }
    [[nodiscard]] std::exception_ptr memory_failure() const;
    void reset_call_state();
    [[noreturn]] void go_over_budget();

    Script& script_;
    bool is_first_;
    bool loading_ = true;
    Heap heap_;
    std::size_t bytes_ = 0;
    std::uint64_t allocated_ = 0;
    std::int64_t budget_ = 0;
    std::int64_t steps_left_ = 0;
    std::exception_ptr halted_;
    std::set<std::string> assigned_;
    WatchedUpvalues watched_;
    int functions_ = 0;
    std::uint64_t call_number_ = 0;
    std::optional<bool> compares_decimals_;                        ///< Decided by the first file.
    FailedAllocation failed_allocation_ = FailedAllocation::none;  ///< The last in this call.
    std::array<NamedType, 251> recent_types_{};  ///< Indexed by the address of the name's text.
    std::unique_ptr<lua_State, decltype(&lua_close)> lua_;
};

inline Vm& vm_of(Lua lua) {
    return **static_cast<Vm**>(lua_getextraspace(lua));
}

/// Returns "file:line: " for the script's innermost function, or "" if none is running.
std::string place_in_script(Lua lua);

/// Replaces a function of the table on top with `wrapper`, which can use `call_original`.
inline void wrap(Lua lua, const char* name, lua_CFunction wrapper) {
    lua_getfield(lua, -1, name);
    lua_pushcclosure(lua, wrapper, 1);
    lua_setfield(lua, -2, name);
}

// Calls the C function directly, so that its errors still name the script's line.
inline int call_original(Lua lua) {
    const lua_CFunction original = lua_tocfunction(lua, lua_upvalueindex(1));
    luaL_argcheck(lua, original != nullptr, 1, "the script has replaced this function");
    return original(lua);
}

template <double (*Work)(Lua)>
int metered(Lua lua) {
    constexpr double work_in_a_step = 16;
    const double steps = Work(lua) / work_in_a_step;
    vm_of(lua).spend(steps >= 1 ? static_cast<std::int64_t>(std::min(steps, 1e18)) : 0);
    return call_original(lua);
}

/// Wraps a library function so that it is charged in advance for the work that `Work` estimates.
template <double (*Work)(Lua)>
void meter(Lua lua, const char* name) {
    wrap(lua, name, bound<metered<Work>>);
}

}  // namespace takt::frontend
