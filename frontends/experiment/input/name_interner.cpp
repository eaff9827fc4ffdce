#include "experiment/input/name_interner.hpp"

#include <takt/text.hpp>

namespace takt::frontend {

std::uint32_t NameInterner::number_of(std::string_view text) {
    return find_or_add(text, digest(text));
}

// The iterations of each loop are independent, so the processor overlaps their cache misses.
std::span<const std::uint32_t> NameInterner::numbers_of(std::span<const std::string_view> texts) {
    digests_.resize(texts.size());
    guesses_.resize(texts.size());
    numbers_.resize(texts.size());
    for (std::size_t i = 0; i != texts.size(); ++i) {
        digests_[i] = digest(texts[i]);
    }
    for (std::size_t i = 0; i != texts.size(); ++i) {
        const auto found = by_digest_.find(digests_[i]);
        guesses_[i] = found == by_digest_.end() ? nullptr : found->second;
        __builtin_prefetch(guesses_[i]);
    }
    for (std::size_t i = 0; i != texts.size(); ++i) {
        const Spelling* guess = guesses_[i];
        numbers_[i] = guess != nullptr && guess->text() == texts[i]
                          ? guess->number
                          : find_or_add(texts[i], digests_[i]);
    }
    return numbers_;
}

std::uint32_t NameInterner::find_or_add(std::string_view text, std::uint64_t key) {
    for (auto found = by_digest_.find(key); found != by_digest_.end();
         found = by_digest_.find(++key)) {
        if (found->second->text() == text) {
            return found->second->number;
        }
    }
    auto* added = ::new (kept_->allocate(sizeof(Spelling) + text.size(), alignof(Spelling)))
        Spelling{static_cast<std::uint32_t>(size()), static_cast<std::uint32_t>(text.size())};
    text.copy(reinterpret_cast<char*>(added + 1), text.size());
    by_digest_.emplace(key, added);
    return added->number;
}

void NameInterner::clear() {
    by_digest_.clear();
    kept_.emplace();
}

}  // namespace takt::frontend
