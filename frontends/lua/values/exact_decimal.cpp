#include "lua/values/exact_decimal.hpp"

#include "lua/vm.hpp"

#include <takt/text.hpp>

namespace takt::frontend {
namespace {

constexpr char decimal_metatable_key = 0;

/// The userdata of an exact decimal. Lua does not align it for a 128-bit integer.
struct DecimalObject {
    ObjectTag tag = ObjectTag::decimal;
    std::array<std::byte, sizeof(ExactDecimal)> bytes;
};

/// Returns how many units of an `ExactDecimal` make one unit of a decimal with these places.
std::int64_t units_in_place(int places) {
    std::int64_t units = 1;
    for (; places < ExactDecimal::places; ++places) {
        units *= 10;
    }
    return units;
}

int push_decimal(Lua lua, ExactDecimal amount) {
    ::new (lua_newuserdatauv(lua, sizeof(DecimalObject), 0))
        DecimalObject{.bytes = std::bit_cast<decltype(DecimalObject::bytes)>(amount)};
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &decimal_metatable_key);
    lua_setmetatable(lua, -2);
    return 1;
}

/// Converts an operand. A float means the digits that Lua prints for it, so 0.1 is one tenth.
ExactDecimal check_decimal(Lua lua, int at) {
    if (const std::optional<ExactDecimal> amount = test_exact_decimal(lua, at)) {
        return *amount;
    }
    if (lua_type(lua, at) == LUA_TSTRING) {
        return ExactDecimal::parse(check_text(lua, at));
    }
    if (lua_type(lua, at) != LUA_TNUMBER) {
        throw Error{"expected a decimal or a number, but got " + words_for_value(lua, at)};
    }
    return lua_isinteger(lua, at) != 0 ? ExactDecimal{lua_tointeger(lua, at)}
                                       : ExactDecimal::from_double(lua_tonumber(lua, at));
}

/// Pushes a whole amount as an integer, if it fits one. Otherwise returns false.
bool push_if_whole(Lua lua, ExactDecimal amount) {
    const Int128 whole = amount.units() / units_in_place(0);
    const bool fits = whole * units_in_place(0) == amount.units() && whole >= LUA_MININTEGER &&
                      whole <= LUA_MAXINTEGER;
    if (fits) {
        lua_pushinteger(lua, static_cast<lua_Integer>(whole));
    }
    return fits;
}

double nearest_float(ExactDecimal amount) {
    double number = 0;
    ValueRef{type_of<double>(), &number}.parse(to_string(amount));
    return number;
}

ExactDecimal floor_of_quotient(ExactDecimal a, ExactDecimal b) {
    return a.divided_by(b, Rounding::floor).round_to(0, Rounding::floor);
}

template <class Operation>
int arithmetic(Lua lua) {
    const ExactDecimal left = check_decimal(lua, 1);
    return push_decimal(lua, Operation{}(left, check_decimal(lua, 2)));
}

int divide_whole(Lua lua) {
    const ExactDecimal left = check_decimal(lua, 1);
    return push_decimal(lua, floor_of_quotient(left, check_decimal(lua, 2)));
}

int modulo(Lua lua) {
    const ExactDecimal left = check_decimal(lua, 1);
    const ExactDecimal right = check_decimal(lua, 2);
    return push_decimal(lua, left - floor_of_quotient(left, right) * right);
}

int negate(Lua lua) {
    return push_decimal(lua, -check_decimal(lua, 1));
}

// A float may be infinite, or beyond the range of a decimal, as in `best = math.huge`.
template <class Comparison>
int compare_decimals(Lua lua) {
    const auto is_vast = [&](int at) {
        return lua_type(lua, at) == LUA_TNUMBER && !(std::abs(lua_tonumber(lua, at)) < 1.7e20);
    };
    const auto as_float = [&](int at) {
        return is_vast(at) ? lua_tonumber(lua, at) : check_decimal(lua, at).to_double();
    };
    const bool holds = is_vast(1) || is_vast(2)
                           ? Comparison{}(as_float(1), as_float(2))
                           : Comparison{}(check_decimal(lua, 1), check_decimal(lua, 2));
    lua_pushboolean(lua, holds ? 1 : 0);
    return 1;
}

int are_equal(Lua lua) {
    lua_pushboolean(lua, test_exact_decimal(lua, 1) == test_exact_decimal(lua, 2) ? 1 : 0);
    return 1;
}

/// Lua never asks a metamethod whether a userdata equals a number. So `a == b` was rewritten as
/// `a | true == true | b`, and this `__bor` turns a decimal into the number that equals it, if any.
int comparable_form(Lua lua) {
    const int at = lua_isboolean(lua, 1) && lua_toboolean(lua, 1) != 0 ? 2 : 1;
    if (at == 1 && !lua_isboolean(lua, 2)) {
        throw Error{"| needs whole numbers, but got a boolean"};
    }
    const std::optional<ExactDecimal> amount = test_exact_decimal(lua, at);
    if (amount && push_if_whole(lua, *amount)) {
        return 1;
    }
    const double number = amount ? nearest_float(*amount) : 0;
    amount&& std::abs(number) < 1.7e20 && ExactDecimal::from_double(number) == *amount
        ? lua_pushnumber(lua, number)
        : lua_pushvalue(lua, at);
    return 1;
}

int decimal_text(Lua lua) {
    push_text(lua, to_string(check_decimal(lua, 1)));
    return 1;
}

int concatenate(Lua lua) {
    for (const int at : {1, 2}) {
        if (const std::optional<ExactDecimal> amount = test_exact_decimal(lua, at)) {
            push_text(lua, to_string(*amount));
        } else {
            lua_pushvalue(lua, at);
        }
    }
    lua_concat(lua, 2);
    return 1;
}

int round_decimal(Lua lua) {
    static const std::vector<std::string> modes{"half_even", "half_up", "down",
                                                "up",        "floor",   "ceiling"};
    const lua_Integer places = luaL_optinteger(lua, 2, 0);
    const std::string_view name = lua_isnoneornil(lua, 3) ? modes[0] : check_text(lua, 3);
    const auto mode = std::ranges::find(modes, name);
    if (mode == modes.end()) {
        throw Error{"there is no rounding mode " + in_quotes(name) + ": " +
                    nearest_of(name, modes)};
    }
    return push_decimal(
        lua, check_decimal(lua, 1).round_to(
                 static_cast<int>(std::clamp<lua_Integer>(places, -1, ExactDecimal::places)),
                 static_cast<Rounding>(mode - modes.begin())));
}

int make_decimal(Lua lua) {
    return push_decimal(lua, check_decimal(lua, 1));
}

template <Rounding Mode>
int whole_part(Lua lua) {
    const std::optional<ExactDecimal> amount = test_exact_decimal(lua, 1);
    if (!amount) {
        return call_original(lua);
    }
    const ExactDecimal whole = amount->round_to(0, Mode);
    return push_if_whole(lua, whole) ? 1 : push_decimal(lua, whole);
}

int magnitude(Lua lua) {
    const std::optional<ExactDecimal> amount = test_exact_decimal(lua, 1);
    return amount ? push_decimal(lua, std::max(*amount, -*amount)) : call_original(lua);
}

int to_float(Lua lua) {
    const std::optional<ExactDecimal> amount = test_exact_decimal(lua, 1);
    return amount ? (lua_pushnumber(lua, nearest_float(*amount)), 1) : call_original(lua);
}

void describe_decimals(Lua lua) {
    lua_newtable(lua);
    set_functions(lua, {{"__add", bound<arithmetic<std::plus<>>>},
                        {"__sub", bound<arithmetic<std::minus<>>>},
                        {"__mul", bound<arithmetic<std::multiplies<>>>},
                        {"__div", bound<arithmetic<std::divides<>>>},
                        {"__idiv", bound<divide_whole>},
                        {"__mod", bound<modulo>},
                        {"__unm", bound<negate>},
                        {"__lt", bound<compare_decimals<std::less<>>>},
                        {"__le", bound<compare_decimals<std::less_equal<>>>},
                        {"__eq", bound<are_equal>},
                        {"__tostring", bound<decimal_text>},
                        {"__concat", bound<concatenate>}});
    lua_newtable(lua);
    set_functions(lua, {{"round", bound<round_decimal>}});
    lua_setfield(lua, -2, "__index");
    lua_pushliteral(lua, "decimal");
    lua_setfield(lua, -2, "__name");
    lua_pushboolean(lua, 0);
    lua_setfield(lua, -2, "__metatable");
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &decimal_metatable_key);
}

/// Lets `==`, `tonumber`, and `floor`, `ceil` and `abs` of `math` take decimals.
void extend_library(Lua lua) {
    const int top = lua_gettop(lua);
    lua_pushboolean(lua, 1);
    lua_getmetatable(lua, -1);
    set_functions(lua, {{"__bor", bound<comparable_form>}});
    lua_pushglobaltable(lua);
    wrap(lua, "tonumber", bound<to_float>);
    lua_getfield(lua, -1, LUA_MATHLIBNAME);
    wrap(lua, "floor", bound<whole_part<Rounding::floor>>);
    wrap(lua, "ceil", bound<whole_part<Rounding::ceiling>>);
    wrap(lua, "abs", bound<magnitude>);
    lua_settop(lua, top);
}

}  // namespace

void open_exact_decimals(Lua lua) {
    if (!vm_of(lua).has_exact_decimals) {
        vm_of(lua).has_exact_decimals = true;
        describe_decimals(lua);
        extend_library(lua);
    }
    lua_pushcfunction(lua, bound<make_decimal>);
}

void push_exact_decimal(Lua lua, ValueView amount) {
    Int128 units = 0;
    if (__builtin_mul_overflow(amount.units(), Int128{units_in_place(amount.places())}, &units)) {
        throw Error{to_string(amount) + " is too large for a script, whose decimals end at 1.7e20"};
    }
    push_decimal(lua, ExactDecimal::from_units(units));
}

std::optional<ExactDecimal> test_exact_decimal(Lua lua, int at) {
    const auto* object =
        static_cast<const DecimalObject*>(test_object(lua, at, ObjectTag::decimal));
    return object == nullptr ? std::nullopt
                             : std::optional{std::bit_cast<ExactDecimal>(object->bytes)};
}

void store_exact_decimal(ExactDecimal amount, ValueRef number) {
    if (number.kind() != Kind::decimal && !is_integer(number.kind())) {
        return number.parse(to_string(amount));
    }
    const std::int64_t unit = units_in_place(number.places());
    const Int128 units = amount.units() / unit;
    if (units * unit != amount.units()) {
        throw Error{number.type().name() + " cannot hold " + to_string(amount) +
                    ": round it first, as in amount:round(" + std::to_string(number.places()) +
                    ", \"down\")"};
    }
    if (!number.set_units(units)) {
        throw Error{number.type().name() + " cannot hold " + to_string(amount)};
    }
}

}  // namespace takt::frontend
