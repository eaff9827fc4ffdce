#include "input/json_parser.hpp"

#include <takt/error.hpp>

#include <boost/json/basic_parser_impl.hpp>

namespace takt::frontend {

namespace json = boost::json;

/// Builds an `UntypedValue` from Boost.JSON's parser events, because Boost's own document rounds
/// numbers. It overwrites the previous result, so values of the same shape need no allocation.
class UntypedValueBuilder {
public:
    static constexpr std::size_t max_array_size = SIZE_MAX;
    static constexpr std::size_t max_object_size = SIZE_MAX;
    static constexpr std::size_t max_string_size = SIZE_MAX;
    static constexpr std::size_t max_key_size = SIZE_MAX;

    using Form = UntypedValue::Form;
    using Text = json::string_view;
    using Status = boost::system::error_code;

    UntypedValue& result() { return outermost_.items.front(); }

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
        finish(place_in(object.untyped->keys, object.count), part);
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
    /// A list or object that is still being parsed, and how many items it has so far.
    struct Open {
        UntypedValue* untyped;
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

    UntypedValue& next_item(Form form) {
        Open& around = open_.back();
        UntypedValue& item = place_in(around.untyped->items, around.count++);
        item.form = form;
        return item;
    }

    bool add(Form form, Text last_part) {
        UntypedValue& item = next_item(form);
        finish(item.text, last_part);
        item.items.clear();
        item.keys.clear();
        return true;
    }

    bool open(Form form) {
        UntypedValue& item = next_item(form);
        item.text.clear();
        open_.push_back({&item});
        return true;
    }

    bool close() {
        const auto [untyped, count] = open_.back();
        untyped->items.resize(count);
        untyped->keys.resize(untyped->form == Form::object ? count : 0);
        open_.pop_back();
        return true;
    }

    UntypedValue outermost_;  // A wrapper whose only item is the result.
    std::vector<Open> open_;
    std::string parts_;
};

struct JsonParser::State {
    static json::parse_options options() {
        json::parse_options limited;
        limited.max_depth = max_json_depth;
        return limited;
    }

    json::basic_parser<UntypedValueBuilder> parser{options()};
};

JsonParser::JsonParser() : state_{std::make_unique<State>()} {}
JsonParser::~JsonParser() = default;

UntypedValue& JsonParser::parse(std::string_view text) {
    json::basic_parser<UntypedValueBuilder>& parser = state_->parser;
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

UntypedValue parse_json(std::string_view text) {
    JsonParser parser;
    return std::move(parser.parse(text));
}

UntypedValue parse_json_object(std::string_view text) {
    UntypedValue object = parse_json(text);
    if (object.form != UntypedValue::Form::object) {
        throw Error{"expected a JSON object"};
    }
    return object;
}

}  // namespace takt::frontend
