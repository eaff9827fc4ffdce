#pragma once

#include "server/exact_numbers.hpp"
#include "server/reply.hpp"

#include <map>

namespace takt::detail {

/// The texts about one state of a match that are still on their way to some client. It keeps none
/// of them alive. However many clients ask, and however slowly they read, there is one copy of
/// each.
class TextCache {
public:
    struct Key {
        enum class Form : std::uint8_t { view, view_message, events_message, replay };

        Form form;
        std::size_t viewer = 0;
        Numbers numbers = Numbers::plain;
        std::int64_t number = 0;  ///< Of an entry, or of a replay's part.

        friend auto operator<=>(const Key&, const Key&) = default;
    };

    /// `make` gives the text with plain numbers.
    template <class Make>
    SharedText find_or_make(const Key& key, const Make& make) {
        if (SharedText held = texts_[key].lock()) {
            return held;
        }
        std::erase_if(texts_, [](const auto& entry) { return entry.second.expired(); });
        SharedText made = shared_text(with_numbers(key.numbers, make()));
        texts_[key] = made;
        return made;
    }

    /// The match has changed.
    void clear() { texts_.clear(); }

private:
    std::map<Key, std::weak_ptr<const std::string>> texts_;
};

}  // namespace takt::detail
