// From a script's declarations to its model.

#include "script/model/builder.hpp"

#include "files/descriptor.hpp"
#include "files/replacement.hpp"
#include "replay/archive_index.hpp"
#include "replay/catalog.hpp"
#include "script/model/hooks.hpp"
#include "text/words.hpp"

#include <algorithm>

namespace takt {
namespace detail {
namespace {

using Phase = DeclarationKind::Phase;

void declare_base(Builder& builder, const Declaration& call) {
    const std::string& name = call.arguments[0].as_text();
    const auto found = std::ranges::find(builder.bases, name, &Model::name);
    if (found == builder.bases.end() || builder.base != nullptr) {
        std::vector<std::string> names;
        std::ranges::transform(builder.bases, std::back_inserter(names), &Model::name);
        throw Error{builder.base != nullptr
                        ? "a script can extend only one model"
                        : "there is no model " + in_quotes(name) + ": " + nearest_of(name, names)};
    }
    builder.base = &*found;
    builder.name = name;
    builder.summary = found->summary();
    builder.schedule = found->rules();
}

void declare_name(Builder& builder, const Declaration& call) {
    builder.name = call.arguments[0].as_text();
    builder.summary = call.arguments[1] ? call.arguments[1].as_text() : "";
}

// The base model, or another file, may have added it.
void declare_library(Builder& builder, const Declaration& call) {
    const Library& library = builder.script->library(call.arguments[0].as_text());
    const auto& rules = builder.schedule.rule_book().rules();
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

const std::vector<DeclarationKind>& all_kinds() {
    static const std::vector<DeclarationKind> kinds = [] {
        std::vector<DeclarationKind> all{{"extend", Phase::base, declare_base},
                                         {"model", Phase::libraries, declare_name},
                                         {"use", Phase::libraries, declare_library},
                                         {"metric", Phase::rules, declare_metric}};
        for (const char* hook : {"setup", "population", "on_new_name", "ends_when", "check"}) {
            all.push_back({hook, Phase::rules, declare_hook});
        }
        for (const auto& group :
             {type_declarations(), system_declarations(), rule_declarations()}) {
            all.insert(all.end(), group.begin(), group.end());
        }
        return all;
    }();
    return kinds;
}

void take_declarations(Builder& builder, Phase phase) {
    for (const Declaration& call : builder.script->declarations) {
        const DeclarationKind& kind =
            *std::ranges::find(all_kinds(), call.kind, &DeclarationKind::name);
        try {
            if (kind.phase == phase) {
                kind.take(builder, call);
            }
        } catch (const Error& error) {
            throw Error{std::string{call.where.file} + ':' + std::to_string(call.where.line) +
                        ": takt." + call.kind + ": " + error.what()};
        }
    }
}

/// The built-in types, and those of the base model and the libraries.
void learn_types(Builder& builder) {
    Script& script = *builder.script;
    Catalog catalog{builder.schedule.compiled(), *World{}.storage()};
    catalog.search("");  // Runs the base's set-up, for the types that no rule names.
    for (const Type& type : catalog.types()) {
        if (!type.name().starts_with("takt.") && type.kind() != Kind::any) {
            script.types.emplace(type.name(), type);
            if (const auto& give = catalog.history_of(type.info()).on_init) {
                script.on_init.emplace(&type.info(), give);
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
}

Value default_parameters(const Builder& builder) {
    if (builder.parameters.empty()) {
        return builder.base == nullptr ? Value{} : builder.base->defaults();
    }
    std::vector<Field> fields;
    for (const Builder::Parameter& each : builder.parameters) {
        fields.push_back({each.name, each.value.type()});
    }
    Value defaults{Type::record("Parameters", fields)};
    for (const Builder::Parameter& each : builder.parameters) {
        defaults.edit()[each.name].assign(each.value);
    }
    return defaults;
}

Model build(std::vector<ScriptFile> files, std::optional<std::filesystem::path> folder,
            const ScriptHost& host) {
    if (files.empty()) {
        throw Error{"a script needs a file"};
    }
    Builder builder{std::make_shared<Script>(std::move(files), std::move(folder), host.libraries),
                    host.models};
    builder.name = std::filesystem::path{builder.script->main_file()}.stem();
    take_declarations(builder, Phase::base);
    take_declarations(builder, Phase::libraries);
    learn_types(builder);
    take_declarations(builder, Phase::types);
    const Value defaults = default_parameters(builder);
    builder.script->parameters = defaults.type();
    if (defaults) {
        builder.script->types.emplace(defaults.type().name(), defaults.type());
    }
    take_declarations(builder, Phase::rules);
    builder.script->declarations.clear();
    builder.schedule.rule_book().edit_settings().storage.scripts = builder.script->files();
    return model_from(builder, defaults);
}

}  // namespace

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
    std::string text = detail::Descriptor::open_to_read(path).read_all();
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
        throw Error{path + ": the file is UTF-16: save it as UTF-8"};
    }
    return detail::build({{std::filesystem::path{path}.filename(), std::move(text)}},
                         detail::resolved(path).parent_path(), host);
}

Model load_script(std::vector<ScriptFile> files, const ScriptHost& host) {
    return detail::build(std::move(files), std::nullopt, host);
}

std::vector<ScriptFile> scripts_in(const Archive& archive) {
    return archive.index().about.scripts;
}

}  // namespace takt
