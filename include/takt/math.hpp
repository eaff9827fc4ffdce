#pragma once

#include <takt/detail/platform.hpp>

/// Elementary functions that return the same bits on every machine, unlike those of the C library.
/// Each is accurate to one unit in the last place, and treats zeros, infinities and NaN as C does.
/// `std::sqrt`, `std::floor`, `std::fmod` and the four operators are exact, so use those directly.
///
///     position.x += speed * takt::math::cos(heading);
namespace takt::math {

/// Each function matches the one of the same name in `<cmath>`.
double sin(double radians);
double cos(double radians);
double atan2(double y, double x);
double exp(double x);
double log(double x);
double pow(double base, double exponent);

}  // namespace takt::math
