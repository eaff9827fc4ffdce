#include "server/action_request.hpp"

#include "input/json_action.hpp"
#include "server/documents.hpp"
#include "server/reply.hpp"

namespace takt::frontend {
namespace {

/// Returns the legal action with these fields, or an empty value. An error from the rules may
/// reveal a secret, so it is swallowed.
Value listed_action(const std::function<std::vector<Value>()>& legal, const Type& type,
                    const UntypedValue& fields, const World& world) {
    try {
        for (Value& action : legal()) {
            if (action.type() == type &&
                is_equivalent_json(parse_json(action_json(action, world)), fields)) {
                return std::move(action);
            }
        }
    } catch (const Error&) {
        return {};
    }
    return {};
}

}  // namespace

ActionRequest::ActionRequest(std::string_view body) : fields_{UntypedValue::Form::object} {
    constexpr std::size_t longest_id = 128;
    reading_request([&] {
        UntypedValue request = parse_json_object(body);
        id_ = request.text_at("id", "");
        action_ = request.text_at("action", "");
        if (id_.size() > longest_id || (id_.empty() && request.find("id") != nullptr)) {
            throw Error{"an action's id must have 1 to 128 bytes"};
        }
        if (const UntypedValue* nested = request.find("fields");
            nested != nullptr && nested->form == UntypedValue::Form::object) {
            request.allow_only({"id", "action", "fields"});
            fields_ = *nested;
            return;
        }
        for (std::size_t i = 0; i != request.keys.size(); ++i) {
            if (request.keys[i] != "id" && request.keys[i] != "action") {
                fields_.keys.push_back(request.keys[i]);
                fields_.items.push_back(std::move(request.items[i]));
            } else if (std::ranges::count(request.keys, request.keys[i]) > 1) {
                throw Error{"the key " + in_quotes(request.keys[i]) + " is given twice"};
            }
        }
    });
}

Value ActionRequest::read(const std::vector<Type>& actions, const World& world,
                          const std::function<std::vector<Value>()>& legal) const {
    return reading_request([&] {
        if (actions.empty()) {
            const std::string wait{wait_action};
            action_called({Type::record(wait, {})}, action_.empty() ? wait : action_);
            return Value{};
        }
        const Type type = action_.empty() && actions.size() == 1 ? actions.front()
                                                                 : action_called(actions, action_);
        try {
            return read_action(type, fields_,
                               [&](const std::string& name) { return entity_called(world, name); });
        } catch (const Error&) {
            if (Value listed = listed_action(legal, type, fields_, world)) {
                return listed;
            }
            throw;
        }
    });
}

}  // namespace takt::frontend
