#include "input/datum.hpp"

#include "text/words.hpp"

#include <takt/error.hpp>

#include <boost/json/basic_parser_impl.hpp>

namespace takt::detail {

namespace json = boost::json;

/// Builds a Datum from the events of Boost.JSON's parser, whose own document rounds numbers. It
/// writes over the one before, so values of one shape need no new memory.
class DatumBuilder {
public:
    static constexpr std::size_t max_array_size = SIZE_MAX;
    static constexpr std::size_t max_object_size = SIZE_MAX;
    static constexpr std::size_t max_string_size = SIZE_MAX;
    static constexpr std::size_t max_key_size = SIZE_MAX;

    using Form = Datum::Form;
    using Text = json::string_view;
    using Status = boost::system::error_code;

    Datum& result() { return outermost_.items.front(); }

    bool on_document_begin(Status& /*status*/) {
        open_.assign(1, {&outermost_});
        parts_.clear();
        return true;
    }

    static bool on_document_end(Status& /*status*/) { return true; }
    static bool on_comment_part(Text /*text*/, Status& /*status*/) { return true; }
    static bool on_comment(Text /*text*/, Status& /*status*/) { return true; }

    bool on_array_begin(Status& /*status*/) { return open(Form::list); }
    bool on_object_begin(Status& /*status*/) { return open(Form::object); }
    bool on_array_end(std::size_t /*size*/, Status& /*status*/) { return close(); }
    bool on_object_end(std::size_t /*size*/, Status& /*status*/) { return close(); }

    bool on_string_part(Text part, std::size_t /*size*/, Status& /*status*/) {
        return gather(part);
    }
    bool on_key_part(Text part, std::size_t /*size*/, Status& /*status*/) { return gather(part); }
    bool on_number_part(Text part, Status& /*status*/) { return gather(part); }

    bool on_key(Text part, std::size_t /*size*/, Status& /*status*/) {
        Open& object = open_.back();
        finish(place_in(object.datum->keys, object.count), part);
        return true;
    }

    bool on_string(Text part, std::size_t /*size*/, Status& /*status*/) {
        return add(Form::string, part);
    }
    bool on_int64(std::int64_t /*value*/, Text part, Status& /*status*/) {
        return add(Form::number, part);
    }
    bool on_uint64(std::uint64_t /*value*/, Text part, Status& /*status*/) {
        return add(Form::number, part);
    }
    bool on_double(double /*value*/, Text part, Status& /*status*/) {
        return add(Form::number, part);
    }
    bool on_bool(bool value, Status& /*status*/) {
        return add(Form::boolean, value ? "true" : "false");
    }
    bool on_null(Status& /*status*/) { return add(Form::null, ""); }

private:
    /// A list or an object, and how many items it has so far.
    struct Open {
        Datum* datum;
        std::size_t count = 0;
    };

    template <class Item>
    static Item& place_in(std::vector<Item>& items, std::size_t position) {
        return position == items.size() ? items.emplace_back() : items[position];
    }

    bool gather(Text part) {
        parts_.append(part.data(), part.size());
        return true;
    }

    void finish(std::string& text, Text last_part) {
        text.clear();
        if (!parts_.empty()) {
            text.swap(parts_);
        }
        text.append(last_part.data(), last_part.size());
    }

    Datum& next_item(Form form) {
        Open& around = open_.back();
        Datum& item = place_in(around.datum->items, around.count++);
        item.form = form;
        return item;
    }

    bool add(Form form, Text last_part) {
        Datum& item = next_item(form);
        finish(item.text, last_part);
        item.items.clear();
        item.keys.clear();
        return true;
    }

    bool open(Form form) {
        Datum& item = next_item(form);
        item.text.clear();
        open_.push_back({&item});
        return true;
    }

    bool close() {
        const auto [datum, count] = open_.back();
        datum->items.resize(count);
        datum->keys.resize(datum->form == Form::object ? count : 0);
        open_.pop_back();
        return true;
    }

    Datum outermost_;  // It only receives the result.
    std::vector<Open> open_;
    std::string parts_;
};

struct JsonParser::State {
    static json::parse_options options() {
        json::parse_options limited;
        limited.max_depth = max_json_depth;
        return limited;
    }

    json::basic_parser<DatumBuilder> parser{options()};
};

JsonParser::JsonParser() : state_{std::make_unique<State>()} {}
JsonParser::~JsonParser() = default;

Datum& JsonParser::parse(std::string_view text) {
    json::basic_parser<DatumBuilder>& parser = state_->parser;
    parser.reset();
    boost::system::error_code status;
    const std::size_t used = parser.write_some(false, text.data(), text.size(), status);
    if (status == json::error::too_deep) {
        throw Error{"the JSON is nested deeper than the limit of " +
                    std::to_string(max_json_depth)};
    }
    if (status || used != text.size()) {
        throw Error{"not valid JSON near byte " + std::to_string(used + 1) + ": " +
                    (status ? status.message() : "text follows the value")};
    }
    return parser.handler().result();
}

Datum parse_json(std::string_view text) {
    JsonParser parser;
    return std::move(parser.parse(text));
}

Datum parse_json_object(std::string_view text) {
    Datum object = parse_json(text);
    if (object.form != Datum::Form::object) {
        throw Error{"expected a JSON object"};
    }
    return object;
}

const Datum* Datum::find(std::string_view key) const {
    const auto found = std::ranges::find(keys, key);
    return found == keys.end() ? nullptr : &items[static_cast<std::size_t>(found - keys.begin())];
}

std::string Datum::text_at(std::string_view key, const char* otherwise) const {
    const Datum* item = find(key);
    if ((item == nullptr || item->form == Form::null) && otherwise != nullptr) {
        return otherwise;
    }
    if (item == nullptr || item->form > Form::number) {
        throw Error{in_quotes(key) +
                    (item == nullptr ? " is missing" : " must be a string or a number")};
    }
    return item->text;
}

void Datum::allow_only(const std::vector<std::string>& known) const {
    for (const std::string& key : keys) {
        if (std::ranges::count(known, key) == 0) {
            throw Error{"there is no key " + in_quotes(key) + ": " + nearest_of(key, known)};
        }
        if (std::ranges::count(keys, key) > 1) {
            throw Error{"the key " + in_quotes(key) + " is given twice"};
        }
    }
}

}  // namespace takt::detail
