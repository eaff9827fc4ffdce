#pragma once

#include "script/script.hpp"

namespace takt::detail {

/// The types of a script that has been loaded.
struct KnownTypes {
    std::map<std::string, Type, std::less<>> all;
    std::vector<Type> inherited;  ///< From its base model and its libraries.
};

/// A model while a script's declarations are turned into it.
struct Builder {
    std::shared_ptr<Script> script;
    const std::vector<Model>& bases;

    const Model* base = nullptr;
    const KnownTypes* earlier = nullptr;  ///< In a reload.
    std::string name{};
    std::string summary{};
    Schedule schedule{};
    std::vector<Value> resources{};  ///< To start with.

    struct Parameter {
        std::string name;
        Value value;
        std::string help;
        Read read;
    };
    std::vector<Parameter> parameters{};

    /// The script's functions for the model, by the kind of their declaration.
    std::map<std::string, int, std::less<>> hooks{};
    std::vector<std::pair<std::string, int>> metrics{};

    [[nodiscard]] std::vector<Type> types(const Literal& names) const;

    /// The type from before the reload if it is the same, so that its rows can stay as they are.
    [[nodiscard]] Type kept(const Type& type) const;
};

/// Thrown by a declaration in the phase of types that names one which is not there yet.
struct UndeclaredType : std::exception {
    explicit UndeclaredType(std::string type) : name{std::move(type)} {}

    std::string name;
};

/// What a function of `takt` does. Declarations are taken phase by phase, and then as they were
/// made, but one of a type waits for its parts.
struct DeclarationKind {
    enum class Phase : std::uint8_t { base, libraries, types, rules, removals };

    const char* name;
    Phase phase;
    void (*take)(Builder&, const Declaration&);
};

// Each is in the file of its name.
std::vector<DeclarationKind> type_declarations();
std::vector<DeclarationKind> system_declarations();
std::vector<DeclarationKind> rule_declarations();
std::vector<DeclarationKind> migration_declarations();
std::vector<DeclarationKind> game_declarations();

/// Of the declarations that several roots make of one name, leaves the latest reload's, in the
/// first's place. Defined in overrides.cpp.
void settle_overrides(std::vector<Declaration>& declarations, const Sources& sources);

/// The names of all. Defined in builder.cpp.
const std::vector<std::string>& declaration_kinds();

/// A rule's options, which are the argument at `position` unless that is its body, and the body
/// after them. Defined in rule_declarations.cpp.
std::pair<const Literal&, const Literal&> options_and_body(const Declaration& declaration,
                                                           std::size_t position);

/// Applies the options that systems and other rules share.
template <class AnyBuilder>
void order_rule(AnyBuilder rule, const Literal& options) {
    for (std::string& other : options["before"].as_texts()) {
        rule.before(std::move(other));
    }
    for (std::string& other : options["after"].as_texts()) {
        rule.after(std::move(other));
    }
    if (options["priority"]) {
        const std::optional<std::int32_t> priority =
            fit<std::int32_t>(options["priority"].as_integer());
        if (!priority) {
            throw Error{"a priority must fit 32 bits"};
        }
        rule.priority(*priority);
    }
}

/// Holds a rule to the `reads` and `writes` among `options`, and lets it read the parameters.
template <class AnyBuilder>
void declare_access(const Builder& builder, AnyBuilder rule, const Literal& options) {
    rule.reads(builder.types(options["reads"])).writes(builder.types(options["writes"]));
    if (builder.script->parameters) {
        rule.reads({builder.script->parameters});
    }
}

}  // namespace takt::detail
