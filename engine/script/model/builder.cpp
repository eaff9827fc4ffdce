// From a script's declarations to its model.

#include "script/model/builder.hpp"
#include "format/value_reader.hpp"

#include "files/descriptor.hpp"
#include "files/replacement.hpp"
#include "format/catalog.hpp"
#include "replay/archive_index.hpp"
#include "script/model/hooks.hpp"
#include "text/words.hpp"

#include <algorithm>
#include <set>

namespace takt {
namespace detail {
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
        std::vector<std::string> names;
        std::ranges::transform(builder.bases, std::back_inserter(names), &Model::name);
        throw Error{builder.base != nullptr
                        ? "a script can extend only one model"
                        : "there is no model " + in_quotes(name) + ": " + nearest_of(name, names)};
    }
    extend(builder, *found);
}

void declare_name(Builder& builder, const Declaration& call) {
    builder.name = call.arguments[0].as_text();
    builder.summary = call.arguments[1] ? call.arguments[1].as_text() : "";
}

// The base model, or another file, may have added it.
void declare_library(Builder& builder, const Declaration& call) {
    const Library& library = builder.script->library(call.arguments[0].as_text());
    const auto& rules = book_of(builder.schedule).rules();
    if (std::ranges::count(rules, library.name, &Rule::name) == 0) {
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
    builder.metrics.emplace_back(call.arguments[0].as_text(), call.arguments[1].as_function());
}

// A rule that a script defined has gone already, with its declaration.
void declare_removal(Builder& builder, const Declaration& call) {
    const std::string& name = call.arguments[0].as_text();
    if (std::ranges::count(book_of(builder.schedule).rules(), name, &Rule::name) != 0) {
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
        for (const auto& group : {type_declarations(), system_declarations(), rule_declarations(),
                                  migration_declarations(), game_declarations()}) {
            all.insert(all.end(), group.begin(), group.end());
        }
        return all;
    }();
    return kinds;
}

const DeclarationKind& kind_of(const Declaration& call) {
    return *std::ranges::find(all_kinds(), call.kind, &DeclarationKind::name);
}

/// Names the declaration and its place in any `Error`.
template <class Step>
void within_declaration(const Declaration& call, const Step& step) {
    try {
        step();
    } catch (const Error& error) {
        throw Error{std::string{call.where.file} + ':' + std::to_string(call.where.line) +
                    ": takt." + call.kind + ": " + error.what()};
    }
}

/// Those of one root, or of all.
void take_declarations(Builder& builder, Phase phase, std::optional<std::size_t> root = {}) {
    for (const Declaration& call : builder.script->declarations) {
        if (call.root == root.value_or(call.root) && kind_of(call).phase == phase) {
            within_declaration(call, [&] { kind_of(call).take(builder, call); });
        }
    }
}

/// Throws the error of the earliest, if there is any.
void throw_first(const Builder& builder,
                 const std::map<std::size_t, std::exception_ptr>& failures) {
    try {
        failures.empty() ? void() : std::rethrow_exception(failures.begin()->second);
    } catch (const UndeclaredType& missing) {
        within_declaration(builder.script->declarations[failures.begin()->first],
                           [&] { static_cast<void>(builder.script->type(missing.name)); });
    }
}

/// Goes through the declarations in rounds, which fix the order of parameters and resources. One
/// that lacks a type is tried again once that is declared, and any other failure after any success.
void take_types(Builder& builder) {
    const std::vector<Declaration>& calls = builder.script->declarations;
    std::set<std::pair<std::size_t, std::size_t>> ready;      // By round, and then by position.
    std::map<std::string, std::vector<std::size_t>> waiting;  // For a type, or "" for anything.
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

/// A reload may replace a rule in C++. The model's own file may not, as that is more likely a slip.
void take_rules(Builder& builder) {
    const Sources& sources = builder.script->sources();
    for (std::size_t root = 0; root != sources.roots.size(); ++root) {
        const std::size_t first = book_of(builder.schedule).rules().size();
        take_declarations(builder, Phase::rules, root);
        if (root != 0 || !sources.has_main) {
            book_of(builder.schedule).supersede(first);
        }
    }
    take_declarations(builder, Phase::removals);
}

/// The built-in types, and those of the base model and the libraries, which it gives.
std::vector<Type> learn_types(Builder& builder) {
    Script& script = *builder.script;
    Catalog catalog{plan_of(builder.schedule), *storage_of(World{})};
    if (builder.earlier == nullptr) {
        catalog.search("");  // Runs the base's set-up, for the types that no rule names.
    }
    std::vector<Type> found = catalog.types();
    if (builder.earlier != nullptr) {
        found.insert(found.end(), builder.earlier->inherited.begin(),
                     builder.earlier->inherited.end());
    }
    std::vector<Type> inherited;
    for (const Type& type : found) {
        if ((!type.name().starts_with("takt.") || type == type_of<Revealed>() ||
             type == type_of<RevealedTo>()) &&
            type.kind() != Kind::any && script.types.emplace(type.name(), type).second) {
            inherited.push_back(type);
            if (const auto& give = catalog.history_of(info_of(type)).on_init) {
                script.on_init.emplace(info_of(type).id, give);
            }
        }
    }
    for (auto kind = static_cast<int>(Kind::boolean); kind <= static_cast<int>(Kind::string);
         ++kind) {
        if (static_cast<Kind>(kind) != Kind::decimal) {
            const Type type{built_in_info(static_cast<Kind>(kind))};
            script.types.emplace(type.name(), type);
        }
    }
    return inherited;
}

Value default_parameters(const Builder& builder) {
    if (builder.parameters.empty()) {
        return builder.base == nullptr ? Value{} : builder.base->defaults();
    }
    std::vector<Field> fields;
    for (const Builder::Parameter& each : builder.parameters) {
        fields.push_back({each.name, each.value.type()});
    }
    Value defaults{builder.kept(Type::record("Parameters", fields))};
    for (const Builder::Parameter& each : builder.parameters) {
        defaults.edit()[each.name].assign(same_in(info_of(defaults[each.name]), each.value));
    }
    return defaults;
}

/// What builds a model again. `base` is the model in C++ for sources that have no main file.
struct Compiler {
    std::shared_ptr<const ScriptHost> host;
    std::shared_ptr<const Model> base{};
    std::shared_ptr<const KnownTypes> earlier{};

    Model operator()(const Sources& sources, const std::string& folder) const {
        Builder builder{
            std::make_shared<Script>(sources, folder.empty() ? "" : resolved(folder + "/."),
                                     host->libraries),
            host->models};
        builder.earlier = earlier.get();
        if (sources.has_main) {
            builder.name = std::filesystem::path{sources.roots.front().name}.stem();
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
        const Value defaults = default_parameters(builder);
        script.parameters = defaults.type();
        if (defaults) {
            script.types.emplace(defaults.type().name(), defaults.type());
        }
        take_rules(builder);
        script.declarations.clear();

        Storage& storage = book_of(builder.schedule).edit_settings().storage;
        storage.sources = script.sources();
        storage.resources = builder.resources;
        storage.compile =
            Compiler{host, base,
                     std::make_shared<KnownTypes>(KnownTypes{script.types, std::move(inherited)})};
        return model_from(builder, defaults);
    }
};

}  // namespace

Type Builder::kept(const Type& type) const {
    if (earlier == nullptr) {
        return type;
    }
    const auto old = earlier->all.find(type.name());
    return old != earlier->all.end() && info_of(old->second).shape_hash == info_of(type).shape_hash
               ? old->second
               : type;
}

std::vector<Type> Builder::types(const Literal& names) const {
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

}  // namespace detail

Model load_script(const std::string& path, const ScriptHost& host) {
    ScriptFile file{std::filesystem::path{path}.filename(),
                    detail::Descriptor::open_to_read(path).read_all()};
    return detail::Compiler{std::make_shared<ScriptHost>(host)}(
        detail::Sources::of_model({std::move(file)}), detail::resolved(path).parent_path());
}

Model load_script(std::vector<ScriptFile> files, const ScriptHost& host) {
    if (files.empty() || std::ranges::count(files, "", &ScriptFile::name) != 0) {
        throw Error{"a script needs a file, and each file a name"};
    }
    return detail::Compiler{std::make_shared<ScriptHost>(host)}(
        detail::Sources::of_model(std::move(files)), {});
}

Model load_script(const Archive& archive, const ScriptHost& host) {
    const detail::Sources& sources = detail::index_of(archive).about.sources;
    if (sources.roots.empty()) {
        throw Error{archive.name() + " holds no script"};
    }
    const auto base = std::ranges::find(host.models, archive.model(), &Model::name);
    return detail::Compiler{std::make_shared<ScriptHost>(host),
                            base == host.models.end() ? nullptr : std::make_shared<Model>(*base)}(
        sources, {});
}

Model with_scripts(const Model& model, const ScriptHost& host) {
    Model open = model;
    if (auto& compile = detail::book_of(open.schedule()).edit_settings().storage.compile;
        !compile) {
        compile =
            detail::Compiler{std::make_shared<ScriptHost>(host), std::make_shared<Model>(model)};
    }
    return open;
}

}  // namespace takt
