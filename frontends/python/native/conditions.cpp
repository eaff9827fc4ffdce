#include "python/native/conditions.hpp"

#include "python/native/convert.hpp"

namespace takt::python {
namespace {

using Rows = std::span<const ValueView>;

template <class T>
using Formula = std::function<T(Entity, Rows)>;

/// Either `exact`, in units of its last place, or `real`.
struct Quantity {
    Formula<Int128> exact{};
    int places = 0;
    Formula<double> real{};
    std::optional<Int128> constant{};
};

template <class Stored, class T>
Formula<T> field_at(std::size_t row, std::size_t offset) {
    return [row, offset](Entity /*unused*/, Rows rows) {
        Stored stored{};
        std::memcpy(&stored, static_cast<const std::byte*>(rows[row].data()) + offset,
                    sizeof stored);
        return static_cast<T>(stored);
    };
}

Quantity constant_of(Int128 units, int places) {
    return {[units](Entity /*unused*/, Rows /*unused*/) { return units; }, places, {}, units};
}

Quantity field_of(std::size_t row, const Target& target) {
    const std::size_t offset = target.stored->type.offset_of(target.field);
    const Type type = target.value->type;
    switch (type.kind()) {
        case Kind::boolean:
            return {field_at<bool, Int128>(row, offset)};
        case Kind::i64:
            return {field_at<std::int64_t, Int128>(row, offset)};
        case Kind::f32:
            return {.real = field_at<float, double>(row, offset)};
        case Kind::f64:
            return {.real = field_at<double, double>(row, offset)};
        case Kind::fixed:
            return {.real = [raw = field_at<std::int64_t, double>(row, offset)](
                                Entity entity, Rows rows) { return raw(entity, rows) * 0x1p-32; }};
        default:
            break;
    }
    if (!is_number(type.kind())) {
        throw py::type_error{target.stored->type.name() + '.' + target.field +
                             " is not a number, so this invariant must be a function"};
    }
    return {[row, offset, type](Entity /*unused*/, Rows rows) {
                return ValueView{type, static_cast<const std::byte*>(rows[row].data()) + offset}
                    .units();
            },
            type.places()};
}

Int128 product(Int128 a, Int128 b) {
    return __builtin_mul_overflow(a, b, &a) ? throw Error{"a product in this invariant overflows"}
                                            : a;
}

Int128 ten_to(int exponent) {
    return exponent == 0 ? 1 : product(10, ten_to(exponent - 1));
}

Quantity with_places(const Quantity& quantity, int places) {
    const Int128 factor = ten_to(places - quantity.places);
    if (quantity.constant) {
        return constant_of(product(*quantity.constant, factor), places);
    }
    return factor == 1 ? quantity
                       : Quantity{[factor, of = quantity.exact](Entity entity, Rows rows) {
                                      return product(of(entity, rows), factor);
                                  },
                                  places};
}

Formula<double> as_real(const Quantity& quantity) {
    if (quantity.real) {
        return quantity.real;
    }
    return [of = quantity.exact, unit = static_cast<double>(ten_to(quantity.places))](
               Entity entity, Rows rows) { return static_cast<double>(of(entity, rows)) / unit; };
}

template <class T, class Operator>
auto joined(Formula<T> left, Formula<T> right, Operator apply) {
    return [=](Entity entity, Rows rows) { return apply(left(entity, rows), right(entity, rows)); };
}

Quantity quantity_of(const py::tuple& tree) {
    const auto sign = tree[0].cast<std::string>();
    if (sign == "field") {
        return field_of(tree[1].cast<std::size_t>(), target_of(tree[2]));
    }
    if (sign == "number") {
        const Value value = result_from(tree[1]);
        return is_float(value.kind()) ? Quantity{.real = [number = value.as<double>()](
                                                             Entity, Rows) { return number; }}
                                      : constant_of(value.units(), value.places());
    }
    if (sign != "+" && sign != "-" && sign != "*") {
        return {compile_condition(tree)};
    }
    const Quantity left = quantity_of(tree[1]);
    const Quantity right = quantity_of(tree[2]);
    const int direction = sign == "+" ? 1 : -1;
    if (left.real || right.real) {
        return {.real = joined(as_real(left), as_real(right),
                               [direction, multiplies = sign == "*"](double a, double b) {
                                   return multiplies ? a * b : a + direction * b;
                               })};
    }
    if (sign == "*") {
        return {joined(left.exact, right.exact, product), left.places + right.places};
    }
    const int places = std::max(left.places, right.places);
    return {joined(with_places(left, places).exact, with_places(right, places).exact,
                   [direction](Int128 a, Int128 b) {
                       return __builtin_add_overflow(a, product(direction, b), &a)
                                  ? throw Error{"a sum in this invariant overflows"}
                                  : a;
                   }),
            places};
}

template <class Compare>
Condition comparison_of(const Quantity& left, const Quantity& right, Compare compare) {
    if (left.real || right.real) {
        return joined(as_real(left), as_real(right), compare);
    }
    const int places = std::max(left.places, right.places);
    const Formula<Int128> value = with_places(left, places).exact;
    if (const std::optional<Int128> limit = with_places(right, places).constant) {
        return [=](Entity entity, Rows rows) { return compare(value(entity, rows), *limit); };
    }
    return joined(value, with_places(right, places).exact, compare);
}

}  // namespace

Condition compile_condition(const py::tuple& tree) {
    const auto sign = tree[0].cast<std::string>();
    if (sign == "~") {
        return std::not_fn(compile_condition(tree[1]));
    }
    if (sign == "&" || sign == "|") {
        return [left = compile_condition(tree[1]), right = compile_condition(tree[2]),
                needs_both = sign == "&"](Entity entity, Rows rows) {
            return left(entity, rows) == needs_both ? right(entity, rows) : !needs_both;
        };
    }
    if (sign == "field" && target_of(tree[2]).value->kind == Kind::boolean) {
        return comparison_of(quantity_of(tree), constant_of(0, 0), std::not_equal_to{});
    }
    const auto with = [&](auto compare) {
        return comparison_of(quantity_of(tree[1]), quantity_of(tree[2]), compare);
    };
    return sign == "=="   ? with(std::equal_to{})
           : sign == "!=" ? with(std::not_equal_to{})
           : sign == "<"  ? with(std::less{})
           : sign == "<=" ? with(std::less_equal{})
           : sign == ">"  ? with(std::greater{})
           : sign == ">=" ? with(std::greater_equal{})
                          : throw py::type_error{
                                "an invariant must be a comparison, such as Purse.coins >= 0"};
}

}  // namespace takt::python
