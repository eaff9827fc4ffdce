#pragma once

#include <takt/error.hpp>
#include <takt/text.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace takt::frontend {

/// A value from a file, a request or a script's declaration, before its type is known. A number
/// keeps its digits as written, so that an amount of money never passes through a double. Asking
/// for the wrong form throws `Error`.
struct UntypedValue {
    enum class Form : std::uint8_t {
        cell,  ///< A CSV cell or command-line argument: text that may be of any type.
        string,
        number,
        boolean,
        null,
        list,
        object,
        function,  ///< Occurs only in scripts.
    };

    Form form = Form::null;
    std::string text{};
    std::vector<UntypedValue> items{};
    std::vector<std::string> keys{};  ///< One for each item of an object.
    bool is_integer = false;          ///< Scripts distinguish 1 from 1.0.
    int function = 0;                 ///< The function's number in the script's VM.
    int parameters = 0;               ///< Its parameter count, or INT_MAX if variadic.

    explicit operator bool() const { return form != Form::null; }
    [[nodiscard]] bool is_table() const { return form == Form::list || form == Form::object; }

    /// Returns an object's item for `key`, or a null pointer.
    [[nodiscard]] const UntypedValue* find(std::string_view key) const {
        const auto found = std::ranges::find(keys, key);
        return found == keys.end() ? nullptr
                                   : &items[static_cast<std::size_t>(found - keys.begin())];
    }

    /// Returns an item, or the null value if there is none.
    const UntypedValue& operator[](std::size_t position) const {
        static const UntypedValue none;
        return position < items.size() ? items[position] : none;
    }
    const UntypedValue& operator[](std::string_view key) const {
        const UntypedValue* item = find(key);
        return item != nullptr ? *item : (*this)[items.size()];
    }

    /// Returns the text of a string or number item. A missing item yields `otherwise`, if given.
    [[nodiscard]] std::string text_at(std::string_view key, const char* otherwise = nullptr) const {
        const UntypedValue& item = (*this)[key];
        if (item.form <= Form::number || (!item && otherwise != nullptr)) {
            return item ? item.text : otherwise;
        }
        throw Error{in_quotes(key) +
                    (find(key) == nullptr ? " is missing" : " must be a string or a number")};
    }

    /// Throws if an object has an unknown or repeated key. Messages refer to a key as `noun`.
    void allow_only(const std::vector<std::string>& known, const std::string& noun = "key") const {
        for (const std::string& key : keys) {
            if (std::ranges::count(known, key) == 0) {
                throw Error{"there is no " + noun + ' ' + in_quotes(key) + ": " +
                            nearest_of(key, known)};
            }
            if (std::ranges::count(keys, key) > 1) {
                throw Error{"the " + noun + ' ' + in_quotes(key) + " is given twice"};
            }
        }
    }

    [[nodiscard]] const std::string& as_text() const {
        return expect(form == Form::string, "a string").text;
    }
    [[nodiscard]] std::int64_t as_integer() const {
        return std::stoll(expect(is_integer, "a whole number").text);
    }
    [[nodiscard]] int as_function() const {
        return expect(form == Form::function, "a function").function;
    }
    [[nodiscard]] const UntypedValue& as_table() const { return expect(is_table(), "a table"); }
    [[nodiscard]] bool is_true() const {
        return *this && expect(form == Form::boolean, "true or false").text == "true";
    }

    /// Returns a list's strings. A lone string counts as a list of one, and null as an empty list.
    [[nodiscard]] std::vector<std::string> as_texts() const {
        if (form == Form::string) {
            return {text};
        }
        if (*this && !as_table().keys.empty()) {
            throw Error{"expected a list, but got a table with the key " + in_quotes(keys[0])};
        }
        std::vector<std::string> texts;
        std::ranges::transform(items, std::back_inserter(texts), &UntypedValue::as_text);
        return texts;
    }

    /// Returns this value if `holds`, and otherwise throws an `Error` that `wanted` was expected.
    const UntypedValue& expect(bool holds, const std::string& wanted) const {
        constexpr std::array names{"text",    "a string", "a number", "true or false",
                                   "nothing", "a table",  "a table",  "a function"};
        if (!holds) {
            throw Error{"expected " + wanted + ", but got " +
                        (is_integer ? "a whole number" : names.at(static_cast<std::size_t>(form)))};
        }
        return *this;
    }
};

/// A non-owning view of an `UntypedValue` or of plain text, such as a cell within the line that was
/// just read.
struct UntypedView {
    UntypedView() = default;
    UntypedView(UntypedValue::Form its_form, std::string_view its_text)
        : form{its_form}, text{its_text} {}
    UntypedView(const UntypedValue& untyped)
        : form{untyped.form}, text{untyped.text}, whole{&untyped} {}

    UntypedValue::Form form = UntypedValue::Form::cell;
    std::string_view text;
    const UntypedValue* whole = nullptr;  ///< Never null for a list or an object.
};

}  // namespace takt::frontend
