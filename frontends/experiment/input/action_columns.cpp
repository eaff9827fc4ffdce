#include "experiment/input/action_columns.hpp"

#include <takt/text.hpp>

#include <algorithm>

namespace takt::frontend {
namespace {

void apply_mapping(std::vector<WantedColumn>& wanted, const InputFile& layout) {
    std::vector<std::string> fields;
    for (const WantedColumn& each : wanted) {
        if (std::ranges::count(fields, each.field) == 0) {
            fields.push_back(each.field);
        }
    }
    std::vector<std::string> mapped;
    for (const auto& [field, column] : layout.mapping) {
        const std::string key = folded(field);
        if (std::ranges::count(mapped, key) != 0) {
            throw Error{"--map: field " + in_quotes(field) + " is mapped twice"};
        }
        if (std::ranges::count(fields, key, folded) == 0) {
            throw Error{"--map: there is no field " + in_quotes(field) + ": " +
                        nearest_of(field, fields)};
        }
        mapped.push_back(key);
        for (WantedColumn& each : wanted) {
            if (folded(each.field) == key) {
                each.column = column;
                each.required = true;
            }
        }
    }
}

}  // namespace

ActionColumns::ActionColumns(const Model& model, const InputFile& layout) {
    const std::vector<Type> types = model.schedule().actions();
    if (types.empty()) {
        throw Error{"--inputs: model " + in_quotes(model.name()) + " has no actions"};
    }
    wanted = {
        {"tick", "tick", false, true}, {"actor", "actor"}, {"action", "action", types.size() > 1}};
    for (const Type& type : types) {
        Action& each = actions.emplace_back(Action{type, {}});
        for (const Field& field : type.fields()) {
            const bool optional = field.type.kind() == Kind::optional;

            each.fields.push_back(wanted.size());
            wanted.push_back({field.name, field.name, types.size() == 1 && !optional,
                              is_number(bare_kind(field.type))});
        }
    }
    apply_mapping(wanted, layout);
    if (layout.batch_by) {
        batch = wanted.size();
        wanted.push_back({"", *layout.batch_by, true});
    }
}

}  // namespace takt::frontend
