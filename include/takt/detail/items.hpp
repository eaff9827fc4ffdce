#pragma once

// The values that a pipeline gathers, or that a chunked system's tasks return.

#include <cstddef>
#include <memory>
#include <vector>

namespace takt::detail {

/// A type-erased vector of values of one C++ type. Every run refills it, so it is not part of the
/// world's state.
class Items {
public:
    Items() = default;
    Items(const Items&) = delete;
    Items& operator=(const Items&) = delete;
    virtual ~Items() = default;

    [[nodiscard]] virtual std::size_t size() const = 0;
    virtual void clear() = 0;

    /// Moves the values of `other`, which holds the same type, to the end of this list.
    virtual void append(Items& other) = 0;
};

template <class T>
class ItemsOf final : public Items {
public:
    static std::unique_ptr<Items> make() { return std::make_unique<ItemsOf>(); }

    [[nodiscard]] std::size_t size() const override { return values.size(); }
    void clear() override { values.clear(); }

    void append(Items& other) override {
        for (auto&& value : static_cast<ItemsOf&>(other).values) {
            values.push_back(std::move(value));
        }
        other.clear();
    }

    std::vector<T> values;
};

template <class T>
std::vector<T>& values_of(Items* items) {
    return static_cast<ItemsOf<T>*>(items)->values;
}

template <class T>
void copy_items(Items* from, Items* to) {
    values_of<T>(to) = values_of<T>(from);
}

}  // namespace takt::detail
