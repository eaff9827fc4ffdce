#pragma once

#include <takt/detail/platform.hpp>

#include <array>
#include <concepts>
#include <cstdint>
#include <iterator>
#include <span>
#include <utility>

namespace takt {

/// The 128 bits from which every random draw of a simulation is derived.
struct Seed {
    std::uint64_t low = 0;
    std::uint64_t high = 0;

    constexpr Seed() = default;

    /// Converts implicitly from an integer.
    constexpr Seed(std::uint64_t low_bits, std::uint64_t high_bits = 0)
        : low{low_bits}, high{high_bits} {}

    friend constexpr bool operator==(Seed, Seed) = default;
};

/// A stream of random numbers: Philox4x64-10 with the seed as its key. Rules get a stream from
/// `Context::rng`. `Rng` is deliberately not a standard random bit generator, because the standard
/// distributions differ between libraries. Bad arguments throw `Error`.
///
///     const int die = ctx.rng().uniform(1, 6);
///     ctx.rng().shuffle(deck.cards);
class Rng {
public:
    /// A position among all the draws of one seed.
    using Counter = std::array<std::uint64_t, 4>;

    /// Creates the stream that starts at `counter` and increments the counter's first word.
    explicit Rng(Seed seed, const Counter& counter = {}) : seed_{seed}, counter_{counter} {}

    /// Returns 64 uniformly random bits.
    std::uint64_t next() {
        if (left_ == 0) {
            refill();
        }
        return block_[block_.size() - left_--];
    }

    /// Returns an integer from `low` to `high` inclusive, without bias.
    template <std::integral Low, std::integral High>
    std::common_type_t<Low, High> uniform(Low low, High high) {
        using Whole = std::common_type_t<Low, High>;
        if (std::cmp_greater(low, high) || !std::in_range<Whole>(low)) {
            bad_range();
        }
        const auto start = static_cast<std::uint64_t>(low);
        const std::uint64_t drawn = start + up_to(static_cast<std::uint64_t>(high) - start);
        return static_cast<Whole>(drawn);
    }

    /// Returns a number from `low` up to, but not including, `high`.
    double uniform(double low = 0.0, double high = 1.0);

    /// Returns true with the given probability.
    bool chance(double probability);

    /// Returns a draw from the normal distribution.
    double normal(double mean = 0.0, double deviation = 1.0);

    /// Returns the waiting time for an event that happens `rate` times per unit of time.
    double exponential(double rate = 1.0);

    /// Returns an index into `weights`, chosen with probability proportional to its weight.
    std::size_t weighted(std::span<const double> weights);

    /// Puts a random-access range into a uniformly random order.
    template <class Range>
    void shuffle(Range&& range) {
        const auto first = std::begin(range);
        for (auto last = std::end(range) - first - 1; last > 0; --last) {
            using std::swap;
            swap(first[last], first[uniform(0, last)]);
        }
    }

private:
    [[noreturn]] static void bad_range();
    void refill();
    double unit();

    // Lemire's method: take the high half of a product, and redraw in the rare case that would bias
    // the result.
    std::uint64_t up_to(std::uint64_t most) {
        const std::uint64_t count = most + 1;
        if (count == 0) {
            return next();
        }
        for (;;) {
            const detail::UInt128 product = detail::UInt128{next()} * count;
            const auto low = static_cast<std::uint64_t>(product);
            if (low >= count || low >= -count % count) {
                return static_cast<std::uint64_t>(product >> 64U);
            }
        }
    }

    Seed seed_;
    Counter counter_;
    Counter block_{};
    std::size_t left_ = 0;
};

}  // namespace takt
