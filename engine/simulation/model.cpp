#include <takt/model.hpp>
#include <takt/text.hpp>

#include "rules/rule_book.hpp"

#include <algorithm>

namespace takt {
namespace {

/// Copies the fields that the record `named` has.
void copy_fields(ValueView from, ValueRef to, ValueView named) {
    if (from.type() == to.type()) {
        return to.assign(from);
    }
    for (std::size_t i = 0; i != named.size(); ++i) {
        to[named.name_at(i)].assign(from[named.name_at(i)]);
    }
}

}  // namespace

std::string detail::PersistenceSettings::model_name() const {
    return model ? model->name() : "";
}

Model::Model(std::string name, std::string summary)
    : name_{std::move(name)}, summary_{std::move(summary)} {
    if (name_.empty()) {
        throw Error{"a model needs a name"};
    }
}

// The model is attached here, not earlier, because the schedule may have been assigned as a whole.
Schedule Model::rules() const {
    Schedule rules = schedule_;
    for (const Type& type : parameter_types_) {
        rules.migrate(type);
    }
    detail::book_of(rules).edit_settings().persistence.model = std::make_shared<const Model>(*this);
    return rules;
}

Model& Model::parameters(ValueView defaults, std::function<void(ValueView)> body) {
    if (detail::info_of(defaults).kind != Kind::record) {
        throw Error{"the parameters of model " + in_quotes(name_) + " must be a described struct"};
    }
    defaults_ = Value{defaults};
    parameter_types_ = {defaults.type()};
    check_ = std::move(body);
    return *this;
}

Model& Model::add_parameters(ValueView defaults) {
    if (!defaults_ || defaults.kind() != Kind::record) {
        return parameters(defaults);
    }
    std::vector<Field> fields = defaults_.type().fields();
    std::ranges::copy(defaults.type().fields(), std::back_inserter(fields));
    Value all{Type::record(defaults_.type().name(), fields)};
    copy_fields(defaults_, all.edit(), defaults_);
    copy_fields(defaults, all.edit(), defaults);

    defaults_ = std::move(all);
    parameter_types_.push_back(defaults.type());
    return *this;
}

Value Model::parameters_in(const Reader& world) const {
    Value all = defaults_;
    for (const Type& type : parameter_types_) {
        if (const ValueView row = world.try_get(Address::resource(type))) {
            copy_fields(row, all.edit(), row);
        }
    }
    return all;
}

std::vector<Value> Model::parameter_rows(ValueView parameters) const {
    std::vector<Value> rows;
    for (const Type& type : parameter_types_) {
        Value& row = rows.emplace_back(type);
        copy_fields(parameters, row.edit(), row);
    }
    return rows;
}

Model& Model::help(std::string_view parameter, std::string text, Read read) {
    if (!defaults_) {
        throw Error{"model " + in_quotes(name_) +
                    " has no parameters yet: call parameters before help"};
    }
    help_.push_back(
        {detail::member_named(detail::info_of(defaults_), parameter).name, std::move(text), read});
    return *this;
}

Model::Help Model::help_for(std::string_view parameter) const {
    const auto found = std::ranges::find(help_, parameter, &Help::parameter);
    return found == help_.end() ? Help{} : *found;
}

std::string Model::help_of(std::string_view parameter) const {
    return help_for(parameter).text;
}

Read Model::read_of(std::string_view parameter) const {
    return help_for(parameter).read;
}

Model& Model::setup(std::function<void(Simulation&)> body) {
    setup_ = std::move(body);
    return *this;
}

Model& Model::population(std::function<void(Simulation&)> body) {
    population_ = std::move(body);
    return *this;
}

Model& Model::ends_when(std::function<bool(const World&)> condition) {
    ends_when_ = std::move(condition);
    return *this;
}

bool Model::has_ended(const World& world) const {
    return ends_when_ && ends_when_(world);
}

Model& Model::on_new_name(std::function<void(Simulation&, std::string_view)> body) {
    on_new_name_ = std::move(body);
    return *this;
}

Model& Model::add_metric(std::string name, MetricInfo info,
                         std::function<Value(const World&)> body) {
    if (name.empty() || name == "tick" || std::ranges::count(metric_names_, name) != 0) {
        throw Error{"model " + in_quotes(name_) + " cannot have a metric named " + in_quotes(name) +
                    ": each needs its own name, other than \"tick\""};
    }
    metric_names_.push_back(std::move(name));
    metric_infos_.push_back(std::move(info));
    metrics_.push_back(std::move(body));
    return *this;
}

MetricInfo Model::metric_info(std::string_view name) const {
    const auto found = std::ranges::find(metric_names_, name);
    return found == metric_names_.end()
               ? MetricInfo{}
               : metric_infos_[static_cast<std::size_t>(found - metric_names_.begin())];
}

Simulation Model::start(Options options, ValueView parameters) const {
    Simulation sim{rules(), std::move(options)};
    run_setup(sim, parameters);
    run_population(sim);
    return sim;
}

void Model::run_setup(Simulation& sim, ValueView parameters) const {
    if (parameters || defaults_) {
        change_parameters(sim, parameters ? parameters : ValueView{defaults_});
    }
    if (setup_) {
        setup_(sim);
    }
}

void Model::run_population(Simulation& sim) const {
    if (population_) {
        population_(sim);
    }
}

void Model::check_parameters(ValueView parameters) const {
    const ValueView own = detail::view_of(detail::info_of(defaults_),
                                          detail::data_as(parameters, detail::info_of(defaults_)));
    if (check_) {
        check_(own);
    }
}

void Model::change_parameters(Simulation& sim, ValueView parameters) const {
    check_parameters(parameters);
    for (const Value& row : parameter_rows(parameters)) {
        sim.set_resource(row);
    }
}

Simulation Model::resume(const Archive& archive, Options options) const {
    Simulation sim{rules(), std::move(options)};
    sim.load(archive);
    return sim;
}

Entity Model::entity_named(Simulation& sim, std::string_view name) const {
    if (const Entity known = sim.world().find(name); known || !on_new_name_) {
        return known;
    }
    on_new_name_(sim, name);
    return sim.world().find(name);
}

std::vector<Value> Model::measure(const World& world) const {
    std::vector<Value> values;
    values.reserve(metrics_.size());
    while (values.size() != metrics_.size()) {
        values.push_back(measure(world, values.size()));
    }
    return values;
}

Value Model::measure(const World& world, std::size_t metric) const {
    try {
        return metrics_.at(metric)(world);
    } catch (const Error& error) {
        throw Error{"metric " + in_quotes(metric_names_[metric]) + ": " + error.what()};
    }
}

}  // namespace takt
