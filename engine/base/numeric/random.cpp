#include <takt/random.hpp>

#include "base/numeric/draws.hpp"

#include <takt/error.hpp>
#include <takt/math.hpp>

#include <cmath>

// Random123 stops at a processor that it does not know, and asks nothing of RISC-V but standard C.
#ifdef __wasm__
#define __riscv 1
#define R123_USE_GNU_UINT128 0
#define R123_USE_MULHILO64_C99 1
#endif
#include <Random123/philox.h>
#ifdef __wasm__
#undef __riscv
#endif

namespace takt {
namespace {

thread_local std::uint64_t refills = 0;

void require(bool condition, const char* message) {
    if (!condition) {
        throw Error{message};
    }
}

}  // namespace

void Rng::bad_range() {
    throw Error{
        "a draw's low bound is above its high bound, or is negative while that is unsigned"};
}

std::uint64_t detail::blocks_drawn() {
    return refills;
}

void Rng::refill() {
    ++refills;
    const r123::Philox4x64::ctr_type counter{{counter_[0], counter_[1], counter_[2], counter_[3]}};
    const r123::Philox4x64::ctr_type block = r123::Philox4x64{}(counter, {{seed_.low, seed_.high}});
    block_ = {block[0], block[1], block[2], block[3]};
    left_ = block_.size();
    ++counter_[0];
}

double Rng::unit() {
    return static_cast<double>(next() >> 11U) * 0x1p-53;
}

double Rng::uniform(double low, double high) {
    require(low < high && std::isfinite(high - low),
            "uniform: low must be below high, and both finite");
    for (;;) {
        const double value = low + (high - low) * unit();
        if (value < high) {
            return value;
        }
    }
}

bool Rng::chance(double probability) {
    require(probability >= 0 && probability <= 1, "chance: the probability must be 0 to 1");
    return unit() < probability;
}

// Marsaglia's polar method. The second value is dropped, so that a stream has no hidden state.
double Rng::normal(double mean, double deviation) {
    require(std::isfinite(mean) && std::isfinite(deviation) && deviation >= 0,
            "normal: the mean must be finite, and the deviation finite and not negative");
    for (;;) {
        const double x = 2 * unit() - 1;
        const double y = 2 * unit() - 1;
        const double square = x * x + y * y;
        if (square > 0 && square < 1) {
            return mean + deviation * x * std::sqrt(-2 * math::log(square) / square);
        }
    }
}

double Rng::exponential(double rate) {
    require(rate > 0 && std::isfinite(rate), "exponential: the rate must be above zero");
    return (0 - math::log(1 - unit())) / rate;
}

std::size_t Rng::weighted(std::span<const double> weights) {
    double total = 0;
    for (const double weight : weights) {
        require(weight >= 0, "weighted: a weight is negative or NaN");
        total += weight;
    }
    require(total > 0 && std::isfinite(total),
            "weighted: the weights must have a finite sum above zero");
    // The running sum ends at exactly `total`, which the target is below.
    const double target = uniform(0.0, total);
    std::size_t index = 0;
    double sum = weights[0];
    while (sum <= target) {
        sum += weights[++index];
    }
    return index;
}

}  // namespace takt
