#pragma once

#include "text/words.hpp"

#include <takt/json.hpp>

#include <functional>

namespace takt::detail {

/// What `write_json` puts between its outermost braces. Defined in json.cpp.
void write_json_members(std::ostream& out, const World& world);

/// Whether to leave out a field of a record.
using Omits = std::function<bool(ValueView record, const Member& field)>;

std::string json_without(ValueView value, const Omits& omits);

void append_json_string(std::string& out, std::string_view text);

/// One JSON object on one line, with its keys in the order given. Numbers stay exact.
class JsonObject {
public:
    /// Adds any value that a field may have.
    template <class T>
    JsonObject& add(std::string_view key, const T& value) {
        if constexpr (std::is_base_of_v<ValueView, T>) {
            return add_json(key, to_json(value));
        } else if constexpr (std::is_convertible_v<T, std::string_view>) {
            start_member(key);
            append_json_string(members_, value);
            return *this;
        } else {
            return add_json(key, to_json(ValueView::of(value)));
        }
    }

    /// Adds a list with the object that `convert` gives for each item.
    template <class Items, class Convert>
    JsonObject& add_list(std::string_view key, const Items& items, Convert convert) {
        std::vector<std::string> texts;
        texts.reserve(items.size());
        for (const auto& item : items) {
            texts.push_back(convert(item).text());
        }
        return add_json(key, '[' + join(texts, ",") + ']');
    }

    JsonObject& add_json(std::string_view key, std::string_view json) {
        start_member(key);
        members_ += json;
        return *this;
    }

    [[nodiscard]] const std::string& members() const { return members_; }
    [[nodiscard]] std::string text() const {
        std::string text(members_.size() + 2, '}');
        text[0] = '{';
        members_.copy(&text[1], members_.size());
        return text;
    }

private:
    void start_member(std::string_view key) {
        members_.empty() ? members_.reserve(120) : members_.push_back(',');
        append_json_string(members_, key);
        members_ += ':';
    }

    std::string members_;
};

}  // namespace takt::detail
