// Builds a model from a script's declarations.

#include "lua/model/builder.hpp"

#include "lua/model/hooks.hpp"

#include <takt/platform.hpp>
#include <takt/text.hpp>

#include <algorithm>
#include <set>

namespace takt {
namespace frontend {
namespace {

using Phase = DeclarationKind::Phase;

void extend(Builder& builder, const Model& base) {
    builder.base = &base;
    builder.name = base.name();
    builder.summary = base.summary();
    builder.schedule = base.rules();
}

void declare_base(Builder& builder, const Declaration& call) {
    const std::string& name = call.arguments[0].as_text();
    if (!builder.script->sources().has_main && name == builder.name) {
        return;
    }
    const auto found = std::ranges::find(builder.bases, name, &Model::name);
    if (found == builder.bases.end() || builder.base != nullptr) {
        throw Error{builder.base != nullptr ? "a script can extend only one model"
                                            : "there is no model " + in_quotes(name) + ": " +
                                                  nearest_of(name, names_of(builder.bases))};
    }
    extend(builder, *found);
}

void declare_name(Builder& builder, const Declaration& call) {
    builder.name = call.arguments[0].as_text();
    builder.summary = call.arguments[1] ? call.arguments[1].as_text() : "";
}

// The base model, or another file, may already have added the library.
void declare_library(Builder& builder, const Declaration& call) {
    const Library& library = builder.script->library(call.arguments[0].as_text());
    if (!builder.schedule.has_rule(library.name)) {
        library.add(builder.schedule, call.arguments[1].as_texts());
    } else if (call.arguments[1]) {
        throw Error{in_quotes(library.name) + " is in use already, so it takes no more arguments"};
    }
    for (const auto& [alias, type] : library.types) {
        builder.schedule.migrate(type);
    }
}

void declare_hook(Builder& builder, const Declaration& call) {
    if (!builder.hooks.emplace(call.kind, call.arguments[0].as_function()).second) {
        throw Error{"a script has one takt." + call.kind};
    }
}

void declare_metric(Builder& builder, const Declaration& call) {
    const bool has_options = call.arguments[1].is_table();
    const UntypedValue& options = call.arguments[has_options ? 1 : 2];
    allow_options(options, {"unit", "meaning"});
    builder.metrics.emplace_back(
        call.arguments[0].as_text(), call.arguments[has_options ? 2 : 1].as_function(),
        MetricInfo{options.text_at("unit", ""), options.text_at("meaning", "")});
}

// A rule from an earlier script is already gone, because this removal overrode its declaration.
void declare_removal(Builder& builder, const Declaration& call) {
    const std::string& name = call.arguments[0].as_text();
    if (builder.schedule.has_rule(name)) {
        builder.schedule.remove(name);
    }
}

const std::vector<DeclarationKind>& all_kinds() {
    static const std::vector<DeclarationKind> kinds = [] {
        std::vector<DeclarationKind> all{{"extend", Phase::base, declare_base},
                                         {"model", Phase::libraries, declare_name},
                                         {"use", Phase::libraries, declare_library},
                                         {"metric", Phase::types, declare_metric},
                                         {"remove", Phase::removals, declare_removal}};
        for (const char* hook : {"setup", "population", "on_new_name", "ends_when", "check"}) {
            all.push_back({hook, Phase::rules, declare_hook});
        }
        for (const auto& group :
             {type_declarations(), system_declarations(), rule_declarations(),
              ownership_declarations(), migration_declarations(), game_declarations()}) {
            all.insert(all.end(), group.begin(), group.end());
        }
        return all;
    }();
    return kinds;
}

const DeclarationKind& kind_of(const Declaration& call) {
    return *std::ranges::find(all_kinds(), call.kind, &DeclarationKind::name);
}

/// Runs `step`, and prefixes any `Error` with the declaration's file, line and kind.
template <class Step>
void within_declaration(const Declaration& call, const Step& step) {
    try {
        step();
    } catch (const Error& error) {
        throw Error{std::string{call.where.file} + ':' + std::to_string(call.where.line) + ": " +
                    (call.kind == library_rule_kind
                         ? call.arguments[0].text + '.' + call.arguments[1].text
                         : "takt." + call.kind) +
                    ": " + error.what()};
    }
}

/// Returns a rule's option `part_of`, which is null for any other declaration.
const UntypedValue& owner_of(const Declaration& call) {
    const std::size_t count = call.arguments.items.size();
    const bool is_rule = count > 2 && kind_of(call).phase == Phase::rules &&
                         call.kind != "system" && call.kind != "each" && call.kind != "agent";
    return call.arguments[is_rule ? count - 2 : count]["part_of"];
}

/// Throws unless the script declares the system that `call` is a part of.
void check_owner(const Builder& builder, const Declaration& call) {
    std::vector<std::string> owners;
    for (const Declaration& other : builder.script->declarations) {
        if (other.kind == "owner" || other.kind == "system" || other.kind == "each" ||
            other.kind == "agent") {
            owners.push_back(other.arguments[0].text);
        }
    }
    if (const std::string& name = owner_of(call).as_text(); std::ranges::count(owners, name) == 0) {
        throw Error{"the script has no owner or system " + in_quotes(name) + ": " +
                    nearest_of(name, owners)};
    }
}

/// Processes the declarations of one phase, from one root file or from all of them. A part is
/// processed with its system instead.
void take_declarations(Builder& builder, Phase phase, std::optional<std::size_t> root = {}) {
    for (const Declaration& call : builder.script->declarations) {
        if (call.root == root.value_or(call.root) && kind_of(call).phase == phase) {
            within_declaration(call, [&] {
                owner_of(call) ? check_owner(builder, call) : kind_of(call).take(builder, call);
            });
        }
    }
}

/// Throws the error of the earliest failed declaration, if any.
void throw_first(const Builder& builder,
                 const std::map<std::size_t, std::exception_ptr>& failures) {
    try {
        failures.empty() ? void() : std::rethrow_exception(failures.begin()->second);
    } catch (const UndeclaredType& missing) {
        within_declaration(builder.script->declarations[failures.begin()->first],
                           [&] { static_cast<void>(builder.script->type(missing.name)); });
    }
}

/// Processes the `types` phase in rounds, which fix the order of parameters and resources. A
/// declaration that lacks a type is retried once that type is declared. One that failed for any
/// other reason is retried after any success.
void take_types(Builder& builder) {
    const std::vector<Declaration>& calls = builder.script->declarations;
    std::set<std::pair<std::size_t, std::size_t>> ready;      // By round, and then by position.
    std::map<std::string, std::vector<std::size_t>> waiting;  // By missing type, or "" for any.
    std::map<std::size_t, std::exception_ptr> failures;
    for (std::size_t position = 0; position != calls.size(); ++position) {
        if (kind_of(calls[position]).phase == Phase::types) {
            ready.emplace(0, position);
        }
    }
    while (!ready.empty()) {
        const auto [round, position] = ready.extract(ready.begin()).value();
        const Declaration& call = calls[position];
        try {
            within_declaration(call, [&] { kind_of(call).take(builder, call); });
            failures.erase(position);
            for (const std::string& name : {call.arguments[0].text, std::string{}}) {
                for (const std::size_t waiter : std::exchange(waiting[name], {})) {
                    ready.emplace(waiter > position ? round : round + 1, waiter);
                }
            }
        } catch (const UndeclaredType& missing) {
            failures[position] = std::current_exception();
            waiting[missing.name].push_back(position);
        } catch (const Error&) {
            failures[position] = std::current_exception();
            waiting[""].push_back(position);
        }
    }
    throw_first(builder, failures);
}

/// A reload may replace a C++ rule. The model's main file may not, as that is likely a mistake.
void take_rules(Builder& builder) {
    const ScriptSources& sources = builder.script->sources();
    for (std::size_t root = 0; root != sources.roots.size(); ++root) {
        const auto take = [&](Schedule& /*same*/) {
            take_declarations(builder, Phase::rules, root);
        };
        root == 0 && sources.has_main ? take(builder.schedule) : builder.schedule.redefine(take);
    }
    take_declarations(builder, Phase::removals);
}

/// Returns the names that the script declares, and that elsewhere belong only to the types of
/// fields, such as the engine's `Code`. The script's own type then takes the name.
std::set<std::string> shadowed_names(const Builder& builder, const std::vector<Type>& inherited) {
    std::set<std::string> declared;
    std::set<std::string> imported;
    for (const Declaration& call : builder.script->declarations) {
        if (declares_type(call)) {
            declared.insert(call.arguments[0].text);
        } else if (call.kind == "use") {
            for (const auto& [alias, type] :
                 builder.script->library(call.arguments[0].text).types) {
                imported.insert(type.name());
            }
        }
    }
    std::set<std::string> shadowed;
    for (const Type& whole : inherited) {
        std::vector<Field> parts = whole.fields();
        parts.insert(parts.end(), {{"", whole.key()}, {"", whole.element()}});
        for (const auto& [unused, part] : parts) {
            if (part && declared.contains(part.name()) && !imported.contains(part.name())) {
                const TypeUsage usage = builder.schedule.usage_of(part);
                if (!usage.is_operation && !usage.is_event && !usage.is_accessed) {
                    shadowed.insert(part.name());
                }
            }
        }
    }
    return shadowed;
}

/// Registers the built-in types and those of the base model and libraries. Returns the latter.
std::vector<Type> learn_types(Builder& builder) {
    Script& script = *builder.script;
    std::vector<Type> found = builder.schedule.types();
    // Types that no rule names are found only by running the base model's set-up, and a reload does
    // not run that again.
    const std::vector<Type> more = builder.earlier != nullptr ? builder.earlier->inherited
                                   : builder.base != nullptr  ? builder.base->types()
                                                              : std::vector<Type>{};
    found.insert(found.end(), more.begin(), more.end());
    const std::set<std::string> shadowed = shadowed_names(builder, found);
    std::vector<Type> inherited;
    for (const Type& type : found) {
        if (!shadowed.contains(type.name()) &&
            (!type.name().starts_with("takt.") || type == type_of<Revealed>() ||
             type == type_of<RevealedTo>()) &&
            type.kind() != Kind::any && script.types.emplace(type.name(), type).second) {
            inherited.push_back(type);
            if (auto give = builder.schedule.usage_of(type).on_init) {
                script.on_init.emplace(type.name(), std::move(give));
            }
        }
    }
    for (const Type& type :
         {type_of<bool>(), type_of<std::int8_t>(), type_of<std::int16_t>(), type_of<std::int32_t>(),
          type_of<std::int64_t>(), type_of<std::uint8_t>(), type_of<std::uint16_t>(),
          type_of<std::uint32_t>(), type_of<std::uint64_t>(), type_of<float>(), type_of<double>(),
          type_of<Fixed>(), type_of<Entity>(), type_of<std::string>()}) {
        script.types.emplace(type.name(), type);
    }
    return inherited;
}

/// Returns the defaults of the parameters that the script declares, or an empty value.
Value own_parameters(const Builder& builder) {
    if (builder.parameters.empty()) {
        return {};
    }
    std::vector<Field> fields;
    fields.reserve(builder.parameters.size());
    for (const Builder::Parameter& each : builder.parameters) {
        fields.push_back({each.name, each.type});
    }
    std::string name = "Parameters";
    while (builder.script->types.contains(name)) {
        name.insert(0, "Script");
    }
    Value defaults{builder.kept(Type::record(name, fields))};
    for (const Builder::Parameter& each : builder.parameters) {
        fill_from(each.initial, defaults.edit()[each.name]);
    }
    return defaults;
}

/// Gives the script the parameters of its base model, followed by its own.
void gather_parameters(Builder& builder) {
    std::vector<Value> rows;
    if (builder.base != nullptr) {
        rows = builder.base->parameter_rows(builder.base->defaults());
    }
    if (Value own = own_parameters(builder)) {
        for (const Builder::Parameter& each : builder.parameters) {
            if (each.is_secret) {
                builder.schedule.game().secret(own.type(), each.name, {});
            }
        }
        rows.push_back(std::move(own));
    }
    Script& script = *builder.script;
    for (const Value& row : rows) {
        Model& model =
            script.parameters ? *script.parameters : script.parameters.emplace("parameters", "");
        model.add_parameters(row);
        script.parameter_types.push_back(row.type());
        script.types.emplace(row.type().name(), row.type());
    }
}

/// Builds a model from sources, initially and on reload. `base` is the C++ model that sources
/// without a main file extend.
struct Compiler {
    std::shared_ptr<const ScriptHost> host;
    std::shared_ptr<const Model> base{};
    std::shared_ptr<const KnownTypes> earlier{};

    Model operator()(const ScriptSources& sources, const std::string& folder) const {
        Builder builder{std::make_shared<Script>(sources,
                                                 folder.empty() ? std::filesystem::path{}
                                                                : platform::resolved(folder + "/."),
                                                 host->libraries),
                        host->models};
        builder.earlier = earlier.get();
        if (sources.has_main) {
            builder.name = platform::path_of(sources.roots.front().name).stem().string();
        } else if (base) {
            extend(builder, *base);
        } else {
            throw Error{"the script goes on top of a model that this program lacks"};
        }
        Script& script = *builder.script;
        settle_overrides(script.declarations, sources);
        take_declarations(builder, Phase::base);
        take_declarations(builder, Phase::libraries);
        std::vector<Type> inherited = learn_types(builder);
        take_types(builder);
        builder.schedule.register_types(builder.declared);
        gather_parameters(builder);
        take_rules(builder);
        script.declarations.clear();

        const auto known =
            std::make_shared<KnownTypes>(KnownTypes{script.types, std::move(inherited)});
        builder.schedule.set_scripting(
            {script.sources(), Compiler{host, base, known}, builder.resources});
        return model_from(builder);
    }
};

}  // namespace

void take_parts(Builder& builder, const SystemBuilder& system, const Declaration& call) {
    builder.owner = system;
    for (const Declaration& part : builder.script->declarations) {
        if (owner_of(part) && owner_of(part).text == call.arguments[0].text) {
            within_declaration(part, [&] { kind_of(part).take(builder, part); });
        }
    }
    builder.owner.reset();
}

Type Builder::kept(const Type& type) const {
    if (earlier == nullptr) {
        return type;
    }
    const auto old = earlier->all.find(type.name());
    return old != earlier->all.end() && old->second.has_shape_of(type) ? old->second : type;
}

std::vector<Type> Builder::types(const UntypedValue& names) const {
    std::vector<Type> found;
    for (const std::string& each : names.as_texts()) {
        found.push_back(script->type(each));
    }
    return found;
}

const std::vector<std::string>& declaration_kinds() {
    static const std::vector<std::string> names = [] {
        std::vector<std::string> all;
        std::ranges::transform(all_kinds(), std::back_inserter(all), &DeclarationKind::name);
        return all;
    }();
    return names;
}

}  // namespace frontend

Model load_script(const std::string& path, const ScriptHost& host) {
    ScriptFile file{platform::path_of(path).filename().string(),
                    platform::File::open_to_read(path).read_all()};
    return frontend::Compiler{std::make_shared<ScriptHost>(host)}(
        ScriptSources::of_model({std::move(file)}),
        platform::resolved(path).parent_path().string());
}

Model load_script(std::vector<ScriptFile> files, const ScriptHost& host) {
    if (files.empty() || std::ranges::count(files, "", &ScriptFile::name) != 0) {
        throw Error{"a script needs a file, and each file a name"};
    }
    return frontend::Compiler{std::make_shared<ScriptHost>(host)}(
        ScriptSources::of_model(std::move(files)), {});
}

Model load_script(const Archive& archive, const ScriptHost& host) {
    const ScriptSources& sources = archive.first_sources();
    if (sources.roots.empty()) {
        throw Error{archive.name() + " holds no script"};
    }
    const auto base = std::ranges::find(host.models, archive.model(), &Model::name);
    return frontend::Compiler{std::make_shared<ScriptHost>(host),
                              base == host.models.end() ? nullptr : std::make_shared<Model>(*base)}(
        sources, {});
}

Model with_scripts(const Model& model, const ScriptHost& host) {
    Model open = model;
    if (Scripting scripting = model.schedule().scripting(); !scripting.compile) {
        scripting.compile =
            frontend::Compiler{std::make_shared<ScriptHost>(host), std::make_shared<Model>(model)};
        open.schedule().set_scripting(std::move(scripting));
    }
    return open;
}

}  // namespace takt
