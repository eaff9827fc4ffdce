#pragma once

#include <takt/value.hpp>

#include <deque>

namespace takt::frontend {

/// Stores values of one type in chunks, so that they never move. Clearing keeps the memory.
class ValuePool {
public:
    ValueRef add(ValueView value) {
        if (next_ == end_) [[unlikely]] {
            start_chunk(value);
        }
        const ValueRef copy{type_, std::exchange(next_, next_ + type_.size())};
        copy.assign(value);
        return copy;
    }

    void clear() {
        in_use_ = 0;
        next_ = end_;
    }

private:
    void start_chunk(ValueView value) {
        // Chunks double in length, since a default value may own much more memory than its size.
        constexpr std::size_t most_doublings = 8;
        if (in_use_ == chunks_.size()) {
            type_ = value.type();
            Value fresh{Type::vector(type_)};
            fresh.edit().resize(std::size_t{1} << std::min(in_use_, most_doublings));
            chunks_.push_back(std::move(fresh));
        }
        const ValueRef chunk = chunks_[in_use_++].edit();
        next_ = static_cast<std::byte*>(chunk.at(0).data());
        end_ = next_ + chunk.size() * type_.size();
    }

    Type type_;
    std::deque<Value> chunks_;
    std::size_t in_use_ = 0;
    std::byte* next_ = nullptr;
    std::byte* end_ = nullptr;
};

}  // namespace takt::frontend
