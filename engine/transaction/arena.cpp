#include <takt/detail/arena.hpp>

#include <algorithm>

namespace takt::detail {

void* Arena::allocate_aligned(std::size_t size) {
    std::size_t room = size + max_alignment - granule;
    void* start = allocate(room, granule);
    return std::align(max_alignment, size, start, room);
}

void Arena::grow(std::size_t size) {
    constexpr std::size_t smallest = 512;
    constexpr std::size_t doublings = 11;  // Up to 1 MiB.
    if (blocks_in_use_ == blocks_.size()) {
        blocks_.emplace_back();
    }
    Block& block = blocks_[blocks_in_use_];
    if (block.size < size) {
        size = std::max(size, smallest << std::min(blocks_in_use_, doublings));
        block.bytes.reset(new std::byte[size]);
        block.size = size;
    }
    ++blocks_in_use_;
    next_ = block.bytes.get();
    end_ = next_ + block.size;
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
        retained_.emplace_back(type);
    }
}

void Arena::destroy_later(const TypeInfo& type, void* value) {
    try {
        cleanups_.push_back({&type, value});
    } catch (...) {
        destroy(type, value);
        throw;
    }
}

void Arena::release() {
    for (const Cleanup& cleanup : cleanups_) {
        destroy(*cleanup.type, cleanup.value);
    }
    cleanups_.clear();
    retained_.clear();
    blocks_in_use_ = 0;
    next_ = end_ = nullptr;
}

}  // namespace takt::detail
