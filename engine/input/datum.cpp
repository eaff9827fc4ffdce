#include "input/datum.hpp"

#include "text/words.hpp"

#include <takt/error.hpp>

#include <boost/json/basic_parser_impl.hpp>

namespace takt::detail {
namespace {

namespace json = boost::json;
using Form = Datum::Form;

/// Builds a Datum from the events of Boost.JSON's parser, whose own document rounds numbers.
class Builder {
public:
    static constexpr std::size_t max_array_size = SIZE_MAX;
    static constexpr std::size_t max_object_size = SIZE_MAX;
    static constexpr std::size_t max_string_size = SIZE_MAX;
    static constexpr std::size_t max_key_size = SIZE_MAX;

    using Text = json::string_view;
    using Status = boost::system::error_code;

    Datum take() { return std::move(open_.front().items.front()); }

    static bool on_document_begin(Status& /*status*/) { return true; }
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
        gather(part);
        open_.back().keys.push_back(std::exchange(text_, {}));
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
    bool gather(Text part) {
        text_.append(part.data(), part.size());
        return true;
    }

    bool add(Form form, Text last_part) {
        gather(last_part);
        open_.back().items.push_back({form, std::exchange(text_, {})});
        return true;
    }

    bool open(Form form) {
        open_.push_back({form});
        return true;
    }

    bool close() {
        Datum finished = std::move(open_.back());
        open_.pop_back();
        open_.back().items.push_back(std::move(finished));
        return true;
    }

    std::vector<Datum> open_{1};  // The first only receives the result.
    std::string text_;
};

}  // namespace

Datum parse_json(std::string_view text) {
    json::parse_options options;
    options.max_depth = max_json_depth;
    json::basic_parser<Builder> parser{options};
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
    return parser.handler().take();
}

Datum parse_json_object(std::string_view text) {
    Datum object = parse_json(text);
    if (object.form != Form::object) {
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
