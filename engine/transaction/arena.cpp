#include <takt/detail/arena.hpp>

#include <algorithm>

namespace takt::detail {

void Arena::swap(Arena& other) noexcept {
    std::swap(next_, other.next_);
    std::swap(end_, other.end_);
    std::swap(first_, other.first_);
    std::swap(blocks_in_use_, other.blocks_in_use_);
    blocks_.swap(other.blocks_);
    std::swap(last_cleanup_, other.last_cleanup_);
    retained_.swap(other.retained_);
}

void Arena::grow(std::size_t size) {
    constexpr std::size_t smallest = 512;
    constexpr std::size_t doublings = 11;  // Up to 1 MiB.
    if (blocks_in_use_ == blocks_.size()) {
        blocks_.emplace_back();
    }
    Block& block = blocks_[blocks_in_use_];
    if (block.size < size) {
        size = std::max(align_up(size, max_alignment),
                        smallest << std::min(blocks_in_use_, doublings));
        block.bytes.reset(new std::byte[size]);
        block.size = size;
    }
    ++blocks_in_use_;
    next_ = block.bytes.get();
    end_ = next_ + block.size;
    first_ = blocks_.front().bytes.get();
}

std::string_view Arena::copy(std::string_view text) {
    if (text.empty()) {
        return {};
    }
    auto* kept = static_cast<char*>(allocate(text.size(), 1));
    return {kept, text.copy(kept, text.size())};
}

void Arena::retain(const TypeInfo& type) {
    const auto same = [&](const Type& held) { return &info_of(held) == &type; };
    if (type.run_time && std::ranges::none_of(retained_, same)) {
        retained_.push_back(type_from(type));
    }
}

void Arena::release() {
    for (; last_cleanup_ != nullptr; last_cleanup_ = last_cleanup_->earlier) {
        last_cleanup_->type->lifetime.destroy(*last_cleanup_->type, last_cleanup_->value);
    }
    retained_.clear();
    if (blocks_in_use_ > 1) {
        blocks_in_use_ = 1;
        end_ = first_ + blocks_.front().size;
    }
}

}  // namespace takt::detail
