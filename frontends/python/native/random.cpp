// Random draws and elementary functions that give the same bits on every machine, which NumPy's own
// do not promise.

#include "python/native/reading.hpp"

#include <takt/math.hpp>

#include <numeric>

namespace takt::python {
namespace {

/// Draws one number if `count` is None, and otherwise an array.
template <class Draw>
py::object draws(py::handle source, py::handle count, const Draw& draw) {
    using Number = decltype(draw(std::declval<Rng&>()));
    if (count.is_none()) {
        return py::cast(draw(rng_of(source)));
    }
    std::vector<Number> numbers(count.cast<std::size_t>());
    std::ranges::generate(numbers, [&, &rng = rng_of(source)] { return draw(rng); });
    return array_of<Number>(std::move(numbers));
}

py::object draw_unit(py::handle source, py::handle count) {
    return draws(source, count, [](Rng& rng) { return rng.uniform(); });
}

py::object draw_normal(py::handle source, py::handle count) {
    return draws(source, count, [](Rng& rng) { return rng.normal(); });
}

py::object draw_exponential(py::handle source, py::handle count) {
    return draws(source, count, [](Rng& rng) { return rng.exponential(); });
}

std::int64_t below(Rng& rng, std::int64_t bound) {
    return bound > 0 ? rng.uniform(0, bound - 1)
                     : throw py::value_error{"there is nothing to draw from"};
}

py::object draw_below(py::handle source, py::handle count, py::handle bound) {
    const auto limit = bound.cast<std::int64_t>();
    return draws(source, count, [&](Rng& rng) { return below(rng, limit); });
}

py::object draw_below_each(py::handle source, const Entities& bounds) {
    const std::int64_t* next = bounds.data();
    return draws(source, py::int_{bounds.size()}, [&](Rng& rng) { return below(rng, *next++); });
}

/// Returns the first `count` of the numbers below `total`, in a random order.
py::array draw_distinct(py::handle source, std::size_t total, std::size_t count) {
    if (count > total) {
        throw py::value_error{"cannot draw " + std::to_string(count) + " of " +
                              std::to_string(total) + " without replacement"};
    }
    std::vector<std::int64_t> order(total);
    std::iota(order.begin(), order.end(), 0);
    Rng& rng = rng_of(source);
    for (std::size_t i = 0; i != count; ++i) {
        std::swap(order[i], order[rng.uniform(i, total - 1)]);
    }
    order.resize(count);
    return array_of<std::int64_t>(std::move(order));
}

}  // namespace

Rng& rng_of(py::handle source) {
    return PyLong_CheckExact(source.ptr()) ? Call::of(source).rule().rng() : source.cast<Rng&>();
}

void bind_random(py::module_& module) {
    py::class_<Rng>{module, "Rng"}.def(py::init([](std::uint64_t seed) { return Rng{seed}; }));
    module.def("copy_rng", [](py::handle source) { return Rng{rng_of(source)}; });
    def_fast<draw_unit>(module, "draw_unit");
    def_fast<draw_normal>(module, "draw_normal");
    def_fast<draw_exponential>(module, "draw_exponential");
    def_fast<draw_below>(module, "draw_below");
    module.def("draw_below_each", draw_below_each).def("draw_distinct", draw_distinct);
    for (const auto& [name, function] : {std::pair{"sin", &math::sin},
                                         {"cos", &math::cos},
                                         {"exp", &math::exp},
                                         {"log", &math::log}}) {
        module.def(name, py::vectorize(function));
    }
    module.def("atan2", py::vectorize(&math::atan2)).def("pow", py::vectorize(&math::pow));
}

}  // namespace takt::python
