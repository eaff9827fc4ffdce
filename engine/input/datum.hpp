#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace takt::detail {

inline constexpr std::size_t max_json_depth = 64;

/// A value from a file, before its type is known. A number keeps its digits as written, so that an
/// amount of money never passes through a double.
struct Datum {
    enum class Form : std::uint8_t {
        cell,  ///< Of a CSV file, or an argument: text that may stand for anything.
        string,
        number,
        boolean,
        null,
        list,
        object,
    };

    Form form = Form::cell;
    std::string text{};
    std::vector<Datum> items{};
    std::vector<std::string> keys{};  ///< Of an object's items.

    /// An object's item, or null.
    [[nodiscard]] const Datum* find(std::string_view key) const;

    /// An item that is a string or a number. Throws `Error` if it is anything else, or is missing
    /// and there is nothing to give instead.
    [[nodiscard]] std::string text_at(std::string_view key, const char* otherwise = nullptr) const;

    /// Throws `Error` if an object has any other key, or one twice.
    void allow_only(const std::vector<std::string>& known) const;
};

/// A `Datum`, or text that is held elsewhere, such as a cell within the line that was just read.
struct DatumView {
    DatumView() = default;
    DatumView(Datum::Form its_form, std::string_view its_text) : form{its_form}, text{its_text} {}
    DatumView(const Datum& datum) : form{datum.form}, text{datum.text}, whole{&datum} {}

    Datum::Form form = Datum::Form::cell;
    std::string_view text;
    const Datum* whole = nullptr;  ///< Never null for a list or an object.
};

/// Throws `Error` unless `text` is exactly one JSON value.
Datum parse_json(std::string_view text);
Datum parse_json_object(std::string_view text);

/// Does what `parse_json` does for one text after another, and keeps its memory between them.
class JsonParser {
public:
    JsonParser();
    JsonParser(const JsonParser&) = delete;
    JsonParser& operator=(const JsonParser&) = delete;
    ~JsonParser();

    /// The value is good until the next call.
    Datum& parse(std::string_view text);

private:
    struct State;

    std::unique_ptr<State> state_;
};

}  // namespace takt::detail
