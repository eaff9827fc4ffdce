#pragma once

// Parameters for the tasks of a chunked system, and for the steps of a pipeline.

#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>

namespace takt {

/// Which of a chunked system's tasks is running, or which of a pipeline's batches.
///
///     schedule.chunked("rain", stage, [](takt::Task task) {
///         const auto [first, last] = task.share(drops);
///         return count_hits(first, last);
///     });
struct Task {
    std::size_t index = 0;
    std::size_t count = 1;

    /// Returns this task's even share of `total` items, as a half-open range of indices.
    [[nodiscard]] constexpr std::pair<std::size_t, std::size_t> share(std::size_t total) const {
        const auto start = [&](std::size_t task) {
            return total / count * task + total % count * task / count;
        };
        return {start(index), start(index + 1)};
    }
};

namespace detail {

template <class, std::size_t, std::size_t>
struct Argument;

template <class Pointer>
struct MemberOf;

template <class Class, class Field>
struct MemberOf<Field Class::*> {
    using Owner = Class;
    using Element = typename Field::value_type;
};

}  // namespace detail

/// One task's writable share of a vector or array in a resource. The tasks edit one private copy of
/// the resource, which is staged as a rewrite once all tasks have ended.
///
///     schedule.chunked("cool", stage, [](takt::Slice<&Plate::heat> heat) {
///         for (double& cell : heat) { cell *= 0.99; }
///     }).tasks(8);
template <auto Field>
class Slice : public std::span<typename detail::MemberOf<decltype(Field)>::Element> {
public:
    using Resource = typename detail::MemberOf<decltype(Field)>::Owner;

    /// Returns the index in the whole field at which this slice starts.
    [[nodiscard]] std::size_t offset() const { return offset_; }

private:
    template <class, std::size_t, std::size_t>
    friend struct detail::Argument;

    Slice(Resource& whole, Task task) : Slice{whole, task.share((whole.*Field).size())} {}
    Slice(Resource& whole, std::pair<std::size_t, std::size_t> range)
        : Slice::span{(whole.*Field).data() + range.first, range.second - range.first},
          offset_{range.first} {}

    std::size_t offset_;
};

}  // namespace takt
