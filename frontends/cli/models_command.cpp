#include "cli/commands.hpp"
#include "cli/doctor/printers.hpp"
#include "cli/text_table.hpp"
#include "input/explaining.hpp"

#include <takt/text.hpp>

#include <ostream>

namespace takt::frontend {
namespace {

/// A type as someone who writes an input file thinks of it.
std::string spelled(const Type& type) {
    if (type.kind() == Kind::enumeration) {
        return join(names_of(type.fields()), "|");
    }
    return type.kind() == Kind::entity ? "name" : type.name();
}

void print_listing(std::ostream& out, const char* title, const TextTable& rows) {
    out << '\n' << title << '\n';
    print_table(out, rows.empty() ? TextTable{{"none"}} : rows, "  ");
}

}  // namespace

int list_models(const ModelFinder& models, const Console& console) {
    TextTable rows;
    for (const Model& model : models.built_in()) {
        rows.push_back({model.name(), model.summary()});
    }
    print_table(console.out, rows);
    return 0;
}

int describe_model(const Model& model, const Console& console) {
    console.out << model.name() << (model.summary().empty() ? "" : ": ") << model.summary() << '\n';

    TextTable parameters;
    for (const Field& field :
         model.defaults() ? model.defaults().type().fields() : std::vector<Field>{}) {
        parameters.push_back({field.name + '=' + to_string(model.defaults()[field.name]),
                              spelled(field.type), model.help_of(field.name)});
    }
    print_listing(console.out, "Parameters (--set NAME=VALUE)", parameters);

    TextTable actions;
    for (const Type& action : model.schedule().actions()) {
        std::vector<std::string> fields;
        for (const Field& field : action.fields()) {
            fields.push_back(field.name + " (" + spelled(field.type) + ')');
        }
        actions.push_back({action.name(), join(fields)});
    }
    print_listing(console.out, "Actions (the columns of --inputs)", actions);

    TextTable metrics;
    for (const std::string& name : model.metric_names()) {
        const auto [unit, meaning] = model.metric_info(name);
        metrics.push_back({name + (unit.empty() ? "" : " (" + unit + ')'), meaning});
    }
    print_listing(console.out, "Metrics", metrics);
    return 0;
}

int examine_model(const Model& model, const DoctorArguments& arguments, const Console& console) {
    const Diagnosis diagnosis{model.schedule()};
    if (arguments.json || arguments.dot) {
        arguments.dot
            ? print_dot(console.out, model.name(), diagnosis)
            : void(console.out << diagnosis_document(model.name(), diagnosis).text() << '\n');
    } else {
        print_text(console.out, diagnosis);
    }
    return arguments.strict && diagnosis.findings() != 0 ? 1 : 0;
}

}  // namespace takt::frontend
