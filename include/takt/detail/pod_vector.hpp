#pragma once

#include <algorithm>
#include <span>
#include <vector>

namespace takt::detail {

/// A vector of plain records for the hottest loops. Unlike `std::vector`, `add` does not initialise
/// the new record, and growth is not inlined, so the caller need not spill registers.
template <class T>
class PodVector {
public:
    PodVector() = default;
    PodVector(PodVector&& other) noexcept { swap(other); }
    PodVector& operator=(PodVector other) noexcept {
        swap(other);
        return *this;
    }
    ~PodVector() = default;

    void swap(PodVector& other) noexcept {
        room_.swap(other.room_);
        std::swap(end_, other.end_);
    }

    [[nodiscard]] bool empty() const { return end_ == begin(); }
    [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(end_ - begin()); }
    [[nodiscard]] const T* begin() const { return room_.data(); }
    [[nodiscard]] const T* end() const { return end_; }
    const T& operator[](std::size_t position) const { return room_[position]; }

    [[nodiscard]] bool has_room() const { return end_ != room_.data() + room_.size(); }

    [[gnu::always_inline]] void make_room() {
        if (!has_room()) [[unlikely]] {
            grow();
        }
    }

    /// Appends a record and returns it with stale contents. Requires `has_room()`.
    T& add_in_room() { return *end_++; }

    [[gnu::always_inline]] T& add() {
        make_room();
        return add_in_room();
    }

    void truncate(std::size_t size) { end_ = room_.data() + size; }
    void clear() { truncate(0); }

private:
    [[gnu::noinline]] void grow() {
        const std::size_t used = size();
        room_.resize(std::max<std::size_t>(2 * used, 8));
        truncate(used);
    }

    std::vector<T> room_;
    T* end_ = nullptr;
};

}  // namespace takt::detail
