#include "server/match/action_request.hpp"

#include "input/json_action.hpp"
#include "server/match/documents.hpp"
#include "server/reply.hpp"
#include "server/whole_number.hpp"

#include <takt/turns.hpp>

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
        if (const UntypedValue* tick = request.find("tick")) {
            tick_ = *tick;
        }
        if (const UntypedValue* nested = request.find("fields");
            nested != nullptr && nested->form == UntypedValue::Form::object) {
            request.allow_only({"id", "action", "fields", "tick"});
            has_nested_fields_ = true;
            fields_ = *nested;
            return;
        }
        for (std::size_t i = 0; i != request.keys.size(); ++i) {
            if (request.keys[i] != "id" && request.keys[i] != "action" &&
                request.keys[i] != "tick") {
                fields_.keys.push_back(request.keys[i]);
                fields_.items.push_back(std::move(request.items[i]));
            } else if (std::ranges::count(request.keys, request.keys[i]) > 1) {
                throw Error{"the key " + in_quotes(request.keys[i]) + " is given twice"};
            }
        }
    });
}

ActionRequest ActionRequest::resignation(std::string_view body) {
    ActionRequest request{body.empty() ? "{}" : body};
    reading_request([&] {
        parse_json_object(body.empty() ? "{}" : body).allow_only({"id", "tick"});
    });
    request.action_ = resign_action;
    request.has_nested_fields_ = true;
    return request;
}

Type ActionRequest::type_among(const std::vector<Type>& actions) const {
    if (is_resignation() && std::ranges::count(actions, action_, &Type::name) == 0) {
        return type_of<turns::Resign>();
    }
    if (actions.empty()) {
        const std::string wait{wait_action};
        action_called({Type::record(wait, {})}, action_.empty() ? wait : action_);
        return {};
    }
    return action_.empty() && actions.size() == 1 ? actions.front()
                                                  : action_called(actions, action_);
}

bool ActionRequest::is_tick_a_field(const Type& action) const {
    return tick_ && !has_nested_fields_ && action &&
           std::ranges::count(action.fields(), "tick", &Field::name) != 0;
}

std::optional<std::uint64_t> ActionRequest::chosen_at(const std::vector<Type>& actions) const {
    return reading_request([&]() -> std::optional<std::uint64_t> {
        // Whatever stands beside "Wait" is ignored.
        if (!tick_ || (actions.empty() && !has_nested_fields_) ||
            is_tick_a_field(type_among(actions))) {
            return std::nullopt;
        }
        const std::optional<std::int64_t> tick = whole_number_in(tick_->text);
        return tick ? static_cast<std::uint64_t>(*tick)
                    : throw Error{R"("tick" must be a whole number, as in a view)"};
    });
}

Value ActionRequest::read(const std::vector<Type>& actions, const World& world,
                          const std::function<std::vector<Value>()>& legal) const {
    return reading_request([&] {
        const Type type = type_among(actions);
        if (!type) {
            return Value{};
        }
        if (type == type_of<turns::Resign>() && world.try_resource<turns::Turns>() == nullptr) {
            throw Error{
                R"(there is no action "Resign": only a game whose turns have begun can be resigned)"};
        }
        std::optional<UntypedValue> with_tick;
        if (is_tick_a_field(type)) {
            with_tick.emplace(fields_).keys.emplace_back("tick");
            with_tick->items.push_back(*tick_);
        }
        const UntypedValue& fields = with_tick ? *with_tick : fields_;
        try {
            return read_action(type, fields,
                               [&](const std::string& name) { return entity_called(world, name); });
        } catch (const Error&) {
            if (Value listed = listed_action(legal, type, fields, world)) {
                return listed;
            }
            throw;
        }
    });
}

}  // namespace takt::frontend
