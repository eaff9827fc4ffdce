// Declarations of the rules that belong to no stage.

#include "lua/api/api.hpp"
#include "lua/model/builder.hpp"

namespace takt::frontend {
namespace {

/// A parsed declaration of the form `(name, [type,] [options,] body)`, with a callable body.
class RuleCall {
public:
    RuleCall(const Builder& builder, const Declaration& call, bool has_subject)
        : name{call.arguments[0].as_text(), call.where},
          subject{has_subject ? builder.script->type(call.arguments[1].as_text()) : Type{}},
          builder_{builder},
          parts_{options_and_body(call, has_subject ? 2 : 1)} {
        allow_options(parts_.first, {"before", "after", "priority", "reads", "writes", "part_of"});
    }

    struct Body {
        std::shared_ptr<Script> script;
        int function;

        template <class Push, class Take>
        void operator()(const Frame& frame, const Push& push, const Take& take,
                        Budget budget = Budget::for_one) const {
            script->call(function, frame, budget, push, take);
        }
    };

    [[nodiscard]] Body body() const { return {builder_.script, parts_.second.function}; }

    void shape(const RuleBuilder& rule) const {
        order_rule(rule, parts_.first);
        if (parts_.first["reads"] || parts_.first["writes"]) {
            declare_access(builder_, rule, parts_.first);
        }
    }

    RuleName name;
    Type subject;

private:
    const Builder& builder_;
    std::pair<const UntypedValue&, const UntypedValue&> parts_;
};

void nothing(Lua /*lua*/) {}

void declare_translator(Builder& builder, const Declaration& call) {
    const RuleCall rule{builder, call, true};
    rule.shape(builder.rules().translate(
        rule.name, rule.subject,
        [body = rule.body()](UpdateSet& set, ValueView action, Context& ctx) {
            const auto push = [&](Lua lua) {
                push_set(lua, {set});
                push_value(lua, action, for_the_call);
                push_entity(lua, ctx.entity());
                push_frame(lua);
            };
            body(Frame::of(ctx), push, nothing);
        }));
}

void declare_acceptor(Builder& builder, const Declaration& call) {
    const RuleCall rule{builder, call, true};
    const auto accept = [body = rule.body()](Staged& staged, ValueView operation) {
        Value result;
        const auto push = [&](Lua lua) {
            push_frame(lua);
            push_value(lua, operation, for_the_call);
            push_entity(lua, staged.entity());
        };
        body({.reader = &staged, .context = &staged, .staged = &staged}, push, [&](Lua lua) {
            result = lua_gettop(lua) == 2 ? read_value(lua, 2, check_type(lua, 1))
                                          : read_plain_value(lua, 1);
        });
        return result;
    };
    rule.shape(call.kind == "action" ? builder.rules().action(rule.name, rule.subject, accept)
                                     : builder.rules().accept(rule.name, rule.subject, accept));
}

void declare_allowed(Builder& builder, const Declaration& call) {
    for (const Type& type : builder.types(call.arguments)) {
        builder.schedule
            .translate({"submit " + type.name(), call.where}, type,
                       [](UpdateSet& set, ValueView operation) { set.apply(operation); })
            .writes({type});
    }
}

void push_resolvable(Lua lua, Proposal& set) {
    push_set(lua, {UpdateSet{set}, &set, &set});
}

void declare_resolver(Builder& builder, const Declaration& call) {
    const RuleCall rule{builder, call, false};
    rule.shape(
        builder.rules().resolve(rule.name, [body = rule.body()](Proposal& set, Context& ctx) {
            const auto push = [&](Lua lua) {
                push_resolvable(lua, set);
                push_frame(lua);
            };
            body(Frame::of(ctx), push, nothing);
        }));
}

void declare_batch_resolver(Builder& builder, const Declaration& call) {
    const RuleCall rule{builder, call, true};
    rule.shape(builder.rules().resolve_all(
        rule.name, rule.subject, [body = rule.body()](std::span<Proposal> sets, Context& ctx) {
            const auto push = [&](Lua lua) {
                lua_newtable(lua);
                lua_Integer count = 0;
                for (Proposal& set : sets) {
                    push_resolvable(lua, set);
                    lua_rawseti(lua, -2, ++count);
                }
                push_frame(lua);
            };
            body(Frame::of(ctx), push, nothing, Budget::for_all);
        }));
}

void declare_invariant(Builder& builder, const Declaration& call) {
    const RuleCall::Body body{builder.script, call.arguments[2].as_function()};
    builder.schedule.invariant(
        {call.arguments[0].as_text(), call.where}, builder.types(call.arguments[1]),
        [body](Entity entity, std::span<const ValueView> rows) {
            bool holds = false;
            const auto push = [&](Lua lua) {
                if (rows.size() > 4) {
                    luaL_checkstack(lua, static_cast<int>(rows.size()) + LUA_MINSTACK, nullptr);
                }
                for (const ValueView& row : rows) {
                    push_value(lua, row, for_the_call);
                }
                push_entity(lua, entity);
            };
            body({}, push, [&](Lua lua) {
                if (lua_isnone(lua, 1)) {
                    throw Error{"an invariant must return whether it holds"};
                }
                holds = lua_toboolean(lua, 1) != 0;
            });
            return holds;
        });
}

void declare_constraint(Builder& builder, const Declaration& call) {
    const RuleCall rule{builder, call, false};
    rule.shape(builder.rules().constraint(rule.name, [body = rule.body()](Check& check) {
        bool holds = true;
        body({.reader = &check, .context = &check, .check = &check}, push_frame, [&](Lua lua) {
            holds = lua_isnone(lua, 1) || lua_toboolean(lua, 1) != 0;
            if (!holds && lua_type(lua, 2) == LUA_TSTRING) {
                check.reject(check_text(lua, 2));
            }
        });
        return holds;
    }));
}

void declare_handler(Builder& builder, const Declaration& call) {
    const RuleCall rule{builder, call, true};
    rule.shape(builder.rules().handle(rule.name, rule.subject,
                                      [body = rule.body()](ValueView event, Context& ctx) {
                                          const auto push = [&](Lua lua) {
                                              push_value(lua, event, for_the_call);
                                              push_frame(lua);
                                          };
                                          body(Frame::of(ctx), push, nothing);
                                      }));
}

void declare_provider(Builder& builder, const Declaration& call) {
    const RuleCall rule{builder, call, true};
    rule.shape(builder.rules().provide(
        rule.name, rule.subject, [body = rule.body(), type = rule.subject](Context& ctx) {
            Value given{type};
            const auto push = [&](Lua lua) {
                push_entity(lua, ctx.entity());
                push_frame(lua);
            };
            body(Frame::of(ctx), push, [&](Lua lua) {
                read_result(lua, body.function, "a provider must return its value", given.edit());
            });
            return given;
        }));
}

/// The arguments are the names of the library and its rule, a type, and the rule's functions.
void declare_library_rule(Builder& builder, const Declaration& call) {
    const Library& library = builder.script->library(call.arguments[0].text);
    std::vector<Library::Step> steps;
    for (std::size_t i = 3; i < call.arguments.items.size() && call.arguments[i]; ++i) {
        const RuleCall::Body body{builder.script, call.arguments[i].as_function()};
        steps.emplace_back([body](Staged& staged, ValueView value) {
            const auto push = [&](Lua lua) {
                push_frame(lua);
                push_value(lua, value, for_the_call);
                push_entity(lua, staged.entity());
            };
            body({.reader = &staged, .context = &staged, .staged = &staged}, push, nothing);
        });
    }
    std::ranges::find(library.rules, call.arguments[1].text, &Library::Rule::name)
        ->add(builder.schedule, builder.script->type(call.arguments[2].as_text()), steps);
}

}  // namespace

std::pair<const UntypedValue&, const UntypedValue&> options_and_body(const Declaration& declaration,
                                                                     std::size_t position) {
    const UntypedValue& arguments = declaration.arguments;
    const bool has_options = arguments[position].form != UntypedValue::Form::function;
    const UntypedValue& body = arguments[position + (has_options ? 1 : 0)];
    return {arguments[has_options ? position : SIZE_MAX],
            body.expect(body.form == UntypedValue::Form::function, "a function")};
}

std::vector<DeclarationKind> rule_declarations() {
    constexpr auto phase = DeclarationKind::Phase::rules;
    return {{"translate", phase, declare_translator},
            {"accept", phase, declare_acceptor},
            {"action", phase, declare_acceptor},
            {"allow", phase, declare_allowed},
            {"resolve", phase, declare_resolver},
            {"resolve_all", phase, declare_batch_resolver},
            {"invariant", phase, declare_invariant},
            {"constraint", phase, declare_constraint},
            {"handle", phase, declare_handler},
            {"provide", phase, declare_provider},
            {library_rule_kind, phase, declare_library_rule}};
}

}  // namespace takt::frontend
