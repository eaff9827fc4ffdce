#pragma once

#include "lua/script.hpp"

namespace takt::frontend {

/// The types of a script that has been loaded.
struct KnownTypes {
    std::map<std::string, Type, std::less<>> all;
    std::vector<Type> inherited;  ///< From its base model and its libraries.
};

/// The state of a model that is being built from a script's declarations.
struct Builder {
    std::shared_ptr<Script> script;
    const std::vector<Model>& bases;

    const Model* base = nullptr;
    const KnownTypes* earlier = nullptr;  ///< The types before a reload. Otherwise null.
    std::string name{};
    std::string summary{};
    Schedule schedule{};
    std::vector<Type> declared{};
    std::vector<Value> resources{};  ///< Their initial values.

    struct Parameter {
        std::string name;
        Type type;
        UntypedValue initial;
        std::string help;
        Read read;
        bool is_secret;
    };
    std::vector<Parameter> parameters{};

    /// The script's model callbacks, such as "setup", by the kind of their declaration.
    std::map<std::string, int, std::less<>> hooks{};
    std::vector<std::tuple<std::string, int, MetricInfo>> metrics{};

    /// The system whose parts are being declared, if any.
    std::optional<SystemBuilder> owner{};

    /// Returns where the rules that belong to no stage are registered.
    [[nodiscard]] Rules& rules() { return owner ? static_cast<Rules&>(*owner) : schedule; }

    [[nodiscard]] std::vector<Type> types(const UntypedValue& names) const;

    /// Returns the type from before the reload if it is unchanged, so its rows need no conversion.
    [[nodiscard]] Type kept(const Type& type) const;
};

/// Thrown by a declaration in the `types` phase that names a type which is not declared yet.
struct UndeclaredType : std::exception {
    explicit UndeclaredType(std::string type) : name{std::move(type)} {}

    std::string name;
};

/// How one `takt.*` function is processed. Declarations are processed phase by phase, and in call
/// order within a phase, except that a type waits for the types that it uses.
struct DeclarationKind {
    enum class Phase : std::uint8_t { base, libraries, types, rules, removals };

    const char* name;
    Phase phase;
    void (*take)(Builder&, const Declaration&);
};

// Each function is defined in the file of the same name.
std::vector<DeclarationKind> type_declarations();
std::vector<DeclarationKind> system_declarations();
std::vector<DeclarationKind> rule_declarations();
std::vector<DeclarationKind> ownership_declarations();
std::vector<DeclarationKind> migration_declarations();
std::vector<DeclarationKind> game_declarations();

/// Registers, as parts of `system`, the rules whose option `part_of` names the system that `call`
/// declares. Defined in builder.cpp.
void take_parts(Builder& builder, const SystemBuilder& system, const Declaration& call);

/// Returns the type that a text such as "vector<entity>" names. Throws `UndeclaredType` if a part
/// of it is unknown. Defined in type_declarations.cpp.
Type type_named(const Builder& builder, const UntypedValue& name);

/// Stores a declaration's untyped value in `value`. Defined in type_declarations.cpp.
void fill_from(const UntypedValue& literal, ValueRef value);

/// Returns whether a declaration defines a type. Defined in overrides.cpp.
bool declares_type(const Declaration& call);

/// Where several root files declare the same name, keeps only the latest reload's declaration, at
/// the position of the first. Defined in overrides.cpp.
void settle_overrides(std::vector<Declaration>& declarations, const ScriptSources& sources);

/// Returns the names of all kinds of declaration. Defined in builder.cpp.
const std::vector<std::string>& declaration_kinds();

/// Returns a rule's options and body. The options are the argument at `position`, or null if that
/// argument is already the body. Defined in rule_declarations.cpp.
std::pair<const UntypedValue&, const UntypedValue&> options_and_body(const Declaration& declaration,
                                                                     std::size_t position);

/// Applies the options `before`, `after` and `priority`, which systems and other rules share.
template <class AnyBuilder>
void order_rule(AnyBuilder rule, const UntypedValue& options) {
    for (std::string& other : options["before"].as_texts()) {
        rule.before(std::move(other));
    }
    for (std::string& other : options["after"].as_texts()) {
        rule.after(std::move(other));
    }
    if (options["priority"]) {
        const std::int64_t priority = options["priority"].as_integer();
        if (!std::in_range<std::int32_t>(priority)) {
            throw Error{"a priority must fit 32 bits"};
        }
        rule.priority(static_cast<std::int32_t>(priority));
    }
}

/// Restricts a rule to the `reads` and `writes` in `options`, and lets it read the parameters.
template <class AnyBuilder>
void declare_access(const Builder& builder, AnyBuilder rule, const UntypedValue& options) {
    rule.reads(builder.types(options["reads"])).writes(builder.types(options["writes"]));
    rule.reads(builder.script->parameter_types);
}

}  // namespace takt::frontend
