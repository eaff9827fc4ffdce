#pragma once

#include <takt/detail/type_info.hpp>

#include <algorithm>
#include <utility>

namespace takt::detail {

/// The storage of a run-time array, vector or optional: values of one type, side by side as in a
/// `std::vector`. The type of the value that holds this keeps the element type alive.
class Elements {
public:
    Elements() = default;
    Elements(const Elements& other) : Elements{other.type_, other.size_} {
        if (other.size_ != 0 && type_->trivial) {
            size_ = other.size_;
            std::memcpy(data_, other.data_, size_ * type_->size);
        }
        for (; size_ != other.size_; ++size_) {
            copy_construct(*type_, at(size_), other.at(size_));
        }
    }
    Elements(Elements&& other) noexcept { swap(other); }
    Elements& operator=(Elements other) noexcept {
        swap(other);
        return *this;
    }
    ~Elements() {
        shrink_to(0);
        ::operator delete(data_);
    }

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] void* at(std::size_t index) const { return data_ + index * type_->size; }

    /// New elements get their type's default value.
    void resize(const TypeInfo& type, std::size_t count) {
        shrink_to(count);
        if (count > capacity_) {
            Elements larger{&type, std::max(count, 2 * size_)};
            for (std::size_t& i = larger.size_; i != size_; ++i) {
                type.move_may_throw ? type.lifetime.copy(type, larger.at(i), at(i))
                                    : type.lifetime.move(type, larger.at(i), at(i));
            }
            swap(larger);
        }
        const std::size_t first = size_;
        for (; size_ != count && !(type.trivial && size_ != first); ++size_) {
            type.lifetime.construct(type, at(size_));
        }
        // The other trivial elements are copies of the first, in runs that stay in the cache.
        while (size_ != count) {
            const std::size_t run = std::min({size_ - first, count - size_, std::size_t{256}});
            std::memcpy(at(size_), at(first), run * type.size);
            size_ += run;
        }
    }

private:
    Elements(const TypeInfo* type, std::size_t capacity) : type_{type}, capacity_{capacity} {
        if (capacity != 0 && capacity > PTRDIFF_MAX / type->size) {
            throw std::bad_alloc{};
        }
        data_ = capacity == 0 ? nullptr
                              : static_cast<std::byte*>(::operator new(capacity * type->size));
    }

    void shrink_to(std::size_t count) {
        for (; size_ > count && !type_->trivial; --size_) {
            destroy(*type_, at(size_ - 1));
        }
        size_ = std::min(size_, count);
    }

    void swap(Elements& other) noexcept {
        std::swap(type_, other.type_);
        std::swap(data_, other.data_);
        std::swap(size_, other.size_);
        std::swap(capacity_, other.capacity_);
    }

    const TypeInfo* type_ = nullptr;
    std::byte* data_ = nullptr;
    std::size_t size_ = 0;
    std::size_t capacity_ = 0;
};

}  // namespace takt::detail
