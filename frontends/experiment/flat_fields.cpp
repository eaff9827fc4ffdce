#include "experiment/flat_fields.hpp"

#include <algorithm>

namespace takt::frontend {
namespace {

void flatten(const FlatField& whole, std::vector<FlatField>& fields) {
    if (whole.type.kind() != Kind::record) {
        fields.push_back(whole);
        return;
    }
    std::size_t position = 0;
    for (const Field& field : whole.type.fields()) {
        FlatField part{whole.path.empty() ? field.name : whole.name + '.' + field.name, field.type,
                       whole.in_key, whole.path};
        part.path.push_back(position++);
        flatten(part, fields);
    }
}

}  // namespace

std::vector<FlatField> flat_fields(const Type& type, std::vector<std::string> taken) {
    std::vector<FlatField> fields;
    if (type.kind() == Kind::table) {
        flatten({"key", type.key(), true}, fields);
    }
    flatten({"value", type.kind() == Kind::table ? type.element() : type}, fields);
    for (FlatField& field : fields) {
        while (std::ranges::count(taken, field.name) != 0) {
            field.name = type.name() + '.' + field.name;
        }
        taken.push_back(field.name);
    }
    return fields;
}

}  // namespace takt::frontend
