#pragma once

#include <takt/json.hpp>
#include <takt/text.hpp>

namespace takt {

/// Builds a JSON object on one line, with keys in the order they were added. Numbers stay exact.
///
///     takt::JsonObject{}.add("name", "ann").add("purse", Purse{10}).text();
class JsonObject {
public:
    /// Adds a value of any type that a field may have.
    template <class T>
    JsonObject& add(std::string_view key, const T& value) {
        if constexpr (std::is_base_of_v<ValueView, T>) {
            return add_json(key, to_json(value));
        } else if constexpr (std::is_convertible_v<T, std::string_view>) {
            start_member(key);
            append_string(members_, value);
            return *this;
        } else {
            return add_json(key, to_json(ValueView::of(value)));
        }
    }

    /// Adds a list of the objects that `convert` returns for the items.
    template <class Items, class Convert>
    JsonObject& add_list(std::string_view key, const Items& items, Convert convert) {
        std::vector<std::string> texts;
        texts.reserve(items.size());
        for (const auto& item : items) {
            texts.push_back(convert(item).text());
        }
        return add_json(key, '[' + join(texts, ",") + ']');
    }

    /// Adds a value that is already JSON.
    JsonObject& add_json(std::string_view key, std::string_view json) {
        start_member(key);
        members_ += json;
        return *this;
    }

    /// `members` returns the object without its braces, and `text` returns it with them.
    [[nodiscard]] const std::string& members() const { return members_; }
    [[nodiscard]] std::string text() const {
        std::string text(members_.size() + 2, '}');
        text[0] = '{';
        members_.copy(&text[1], members_.size());
        return text;
    }

    /// Appends a text to `out` as a JSON string.
    static void append_string(std::string& out, std::string_view text);

private:
    void start_member(std::string_view key) {
        members_.empty() ? members_.reserve(120) : members_.push_back(',');
        append_string(members_, key);
        members_ += ':';
    }

    std::string members_;
};

}  // namespace takt
