#include "experiment/input/action_columns.hpp"

#include <takt/text.hpp>

namespace takt::frontend {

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
    apply_mapping(wanted, layout.mapping);
    if (layout.batch_by) {
        batch = wanted.size();
        wanted.push_back({"", *layout.batch_by, true});
    }
}

}  // namespace takt::frontend
