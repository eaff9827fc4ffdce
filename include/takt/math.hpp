#pragma once

#include <takt/detail/platform.hpp>

/// Elementary functions that give the same bits on every machine, which those of the C library do
/// not. Each is within one unit in the last place, and treats zeros, infinities and NaN as C does.
/// `std::sqrt`, `std::floor`, `std::fmod` and the four operators are exact, so they need no twin.
///
///     position.x += speed * takt::math::cos(heading);
namespace takt::math {

/// Each is as its namesake in `<cmath>`.
double sin(double radians);
double cos(double radians);
double atan2(double y, double x);
double exp(double x);
double log(double x);
double pow(double base, double exponent);

}  // namespace takt::math
