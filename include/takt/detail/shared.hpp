#pragma once

#include <atomic>
#include <cstdint>
#include <utility>

namespace takt::detail {

/// An intrusive reference count. A copy of a counted object starts with a count of 1.
struct Counted {
    Counted() = default;
    Counted(const Counted& /*unused*/) {}
    Counted& operator=(const Counted&) = delete;
    ~Counted() = default;

    void add_reference() const { references.fetch_add(1, std::memory_order_relaxed); }

    /// The acquire load orders a former owner's reads before this thread's writes.
    [[nodiscard]] bool unique() const { return references.load(std::memory_order_acquire) == 1; }

    mutable std::atomic<std::uint32_t> references{1};
};

/// A reference-counted pointer to copy-on-write storage, which `dispose(T*)` frees.
/// Invariant: storage is written only through a pointer that is `unique`.
template <class T>
class Shared {
public:
    Shared() = default;

    /// Adopts an existing reference, such as a new object's, without incrementing the count.
    explicit Shared(T* fresh) : object_{fresh} {}

    Shared(const Shared& other) : object_{other.object_} {
        if (object_ != nullptr) {
            object_->add_reference();
        }
    }
    Shared(Shared&& other) noexcept : object_{std::exchange(other.object_, nullptr)} {}
    Shared& operator=(Shared other) noexcept {
        swap(other);
        return *this;
    }
    ~Shared() {
        if (object_ != nullptr &&
            (unique() || object_->references.fetch_sub(1, std::memory_order_acq_rel) == 1)) {
            dispose(object_);
        }
    }

    void swap(Shared& other) noexcept { std::swap(object_, other.object_); }

    /// Returns the pointer, whose reference the caller now owns.
    [[nodiscard]] T* release() { return std::exchange(object_, nullptr); }

    [[nodiscard]] bool unique() const { return object_->unique(); }

    [[nodiscard]] T* get() const { return object_; }
    T* operator->() const { return object_; }
    T& operator*() const { return *object_; }
    explicit operator bool() const { return object_ != nullptr; }

private:
    T* object_ = nullptr;
};

/// A lazily computed hash of shared storage. Readers may race, since they all store the same value.
class CachedHash {
public:
    CachedHash() = default;
    CachedHash(const CachedHash& other) noexcept : value_{other.peek()} {}
    CachedHash& operator=(const CachedHash&) = delete;
    ~CachedHash() = default;

    template <class Compute>
    std::uint64_t get(Compute compute) const {
        std::uint64_t value = peek();
        if (value == unknown) {
            value = compute();
            value_.store(value, std::memory_order_relaxed);
        }
        return value;
    }

    void forget() { value_.store(unknown, std::memory_order_relaxed); }

private:
    static constexpr std::uint64_t unknown = 0;

    [[nodiscard]] std::uint64_t peek() const { return value_.load(std::memory_order_relaxed); }

    mutable std::atomic<std::uint64_t> value_{unknown};
};

}  // namespace takt::detail
