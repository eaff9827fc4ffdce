#pragma once

#include "server/match/exact_numbers.hpp"
#include "server/reply.hpp"

#include <map>

namespace takt::frontend {

/// A cache of the responses for one state of a match that are still being sent to some client. It
/// holds only weak references. However many clients ask, and however slowly they read, there is one
/// copy of each text.
class TextCache {
public:
    struct Key {
        enum class Form : std::uint8_t {
            view,
            view_message,
            patch_message,
            events_message,
            chat_message,
            replay
        };

        Form form;
        std::size_t viewer = 0;
        NumberFormat numbers = NumberFormat::plain;
        std::int64_t number =
            0;  ///< Of a log entry, a replay's part, or the version that a patch follows.

        bool has_display = false;

        friend auto operator<=>(const Key&, const Key&) = default;
    };

    /// On a cache miss, calls `make`, which returns the text with plain numbers.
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

    /// Call this whenever the match changes.
    void clear() { texts_.clear(); }

private:
    std::map<Key, std::weak_ptr<const std::string>> texts_;
};

}  // namespace takt::frontend
