#pragma once

#include <takt/detail/type_info.hpp>

namespace takt::detail {

/// A small, fast hash map from types to `T`. Looking up a missing type returns `T{}`.
template <class T>
class TypeMap {
public:
    [[nodiscard, gnu::always_inline]] const T& operator[](const TypeInfo& type) const {
        return entries_[place_of(type.id)].value;
    }

    void set(TypeId type, T value) {
        if (4 * ++count_ > mask_) {
            std::vector<Entry> old(4 * entries_.size());
            old.swap(entries_);
            mask_ = entries_.size() - 1;
            for (const Entry& entry : old) {
                if (entry.type != 0) {
                    entries_[place_of(entry.type)] = entry;
                }
            }
        }
        entries_[place_of(type)] = {type, value};
    }

private:
    struct Entry {
        TypeId type = 0;
        T value{};
    };

    [[nodiscard, gnu::always_inline]] std::size_t place_of(TypeId type) const {
        std::size_t place = type & mask_;
        while (__builtin_expect(entries_[place].type != type, 0) && entries_[place].type != 0) {
            place = (place + 1) & mask_;
        }
        return place;
    }

    std::vector<Entry> entries_{2};  // Open addressing, at most a quarter full.
    std::size_t mask_ = 1;
    std::size_t count_ = 0;
};

}  // namespace takt::detail
