#include "persistence/value_reader.hpp"

namespace takt {

void append_value(std::string& bytes, ValueView value) {
    detail::Encoder out;
    out.value(detail::info_of(value), value.data());
    bytes += out.bytes();
}

Value take_value(const Type& type, std::string_view& bytes) {
    detail::ValueReader in{nullptr};
    in.open(bytes, type.name(), 0);
    Value value = in.value(detail::info_of(type), detail::info_of(type));
    bytes.remove_prefix(bytes.size() - in.left());
    return value;
}

}  // namespace takt
