#include <takt/input.hpp>

#include "input/json_action.hpp"

namespace takt {
namespace {

using frontend::UntypedValue;

UntypedValue split_list(std::string_view text) {
    UntypedValue list{UntypedValue::Form::list};
    for (std::size_t start = 0; !text.empty() && start <= text.size();) {
        const std::size_t end = std::min(text.find(',', start), text.size());
        list.items.push_back(
            {UntypedValue::Form::cell, std::string{text.substr(start, end - start)}});
        start = end + 1;
    }
    return list;
}

Value decode_in(const Reader* world, const Type& type, const frontend::UntypedView& given,
                bool is_json) {
    frontend::Decoder decoder = frontend::parameter_decoder();
    if (world != nullptr || is_json) {
        decoder.find_entity = [world](const std::string& name) {
            return world != nullptr ? frontend::entity_called(*world, name)
                                    : throw Error{"reading an entity needs a world: pass one"};
        };
    }
    decoder.takes_null_entity = decoder.takes_non_finite = is_json;
    Value value{type};
    decoder.decode(given, value.edit());
    return value;
}

}  // namespace

Value from_json(const Type& type, std::string_view json, const Reader* world) {
    return decode_in(world, type, frontend::parse_json(json), true);
}

Value from_text(const Type& type, std::string_view text, const Reader* world) {
    const bool is_list = type.kind() == Kind::vector || type.kind() == Kind::array;
    if (is_list && !frontend::trimmed(text).starts_with('[')) {
        return decode_in(world, type, split_list(text), false);
    }
    return decode_in(world, type, {UntypedValue::Form::cell, text}, false);
}

}  // namespace takt
