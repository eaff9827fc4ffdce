#pragma once

#include <takt/simulation.hpp>

#include <functional>
#include <string>
#include <vector>

namespace takt {

/// When a model reads one of its parameters.
enum class Read : std::uint8_t { throughout, at_start };

/// What a report says about a metric.
struct MetricInfo {
    std::string unit{};     ///< Such as "coins" or "%".
    std::string meaning{};  ///< Such as "The mean price of the period's trades."
};

/// A complete simulation that the command line can list and run: rules, parameters, a set-up and
/// metrics. The model's actions are the types that its schedule translates.
///
///     takt::Model model{"town", "Tenants pay rent."};
///     model.parameters(Rents{.weekly = 3}).help("weekly", "coins that a tenant pays");
///     model.schedule().each("pay", takt::Stage::update, pay);
///     model.setup([](takt::Simulation& sim) { sim.spawn("ann", Purse{10}); });
///     model.metric("people", [](const takt::World& world) { return world.entity_count(); });
class Model {
public:
    /// The command line identifies the model by `name`, and lists it with `summary`.
    Model(std::string name, std::string summary);

    /// Returns the schedule in which the model's rules are registered.
    [[nodiscard]] Schedule& schedule() { return schedule_; }
    [[nodiscard]] const Schedule& schedule() const { return schedule_; }

    /// Makes each field of a described struct a parameter, with its value here as the default.
    /// Rules read the parameters as the resource `T`.
    template <detail::Described T>
    Model& parameters(const T& defaults) {
        return parameters(ValueView::of(defaults));
    }

    /// Also registers a check, `void(const T&)`, that throws `Error` to refuse values. The check
    /// runs before the set-up, and before each change during a run.
    template <detail::Described T, class Validate>
    Model& parameters(const T& defaults, Validate body) {
        return parameters(ValueView::of(defaults), [body](ValueView all) {
            Value own{type_of<T>()};
            for (std::size_t i = 0; i != own.size(); ++i) {
                own.edit().at(i).assign(all.at(i));
            }
            body(own.as<T>());
        });
    }
    Model& parameters(ValueView defaults, std::function<void(ValueView)> body = {});

    /// Appends the fields of another record to the parameters. Rules read that record as a resource
    /// of its own, while `defaults` is one record with all the fields.
    Model& add_parameters(ValueView defaults);

    /// Sets a parameter's help text, and whether changing it during a run has any effect.
    Model& help(std::string_view parameter, std::string text, Read read = Read::throughout);

    /// Sets the callback that builds the initial world. The parameters are already in that world.
    Model& setup(std::function<void(Simulation&)> body);

    /// Sets the callback that spawns the default population after the set-up. `--init` replaces it.
    Model& population(std::function<void(Simulation&)> body);

    /// Ends a run as soon as `condition` is true of the world.
    Model& ends_when(std::function<bool(const World&)> condition);

    /// Lets an input file name entities that do not exist yet: `body` must spawn one with that
    /// name. Without this, an unknown name is an error in the file.
    Model& on_new_name(std::function<void(Simulation&, std::string_view name)> body);

    /// Adds a metric to report: `T(const World&)`, where `T` is any type that a field may have.
    template <class F>
    Model& metric(const std::string& name, F body, const MetricInfo& info = {}) {
        return add_metric(name, info, [body](const World& world) {
            if constexpr (std::is_same_v<decltype(body(world)), Value>) {
                return body(world);
            } else {
                return Value::of(body(world));
            }
        });
    }

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] const std::string& summary() const { return summary_; }

    /// Returns the parameters' defaults, or an empty value if there are no parameters.
    [[nodiscard]] const Value& defaults() const { return defaults_; }

    /// Returns the parameters that a world holds, with the defaults for any that it lacks.
    [[nodiscard]] Value parameters_in(const Reader& world) const;

    /// Splits parameters into the resources in which a world holds them.
    [[nodiscard]] std::vector<Value> parameter_rows(ValueView parameters) const;

    /// Return what was passed to `help` for a parameter.
    [[nodiscard]] std::string help_of(std::string_view parameter) const;
    [[nodiscard]] Read read_of(std::string_view parameter) const;

    /// Returns the metrics' names, in the order in which they were added.
    [[nodiscard]] const std::vector<std::string>& metric_names() const { return metric_names_; }

    /// Returns what was declared about a metric, which is nothing if there is no such metric.
    [[nodiscard]] MetricInfo metric_info(std::string_view name) const;

    /// Return whether the model has an `ends_when` condition, and whether the condition holds.
    [[nodiscard]] bool ends_by_itself() const { return static_cast<bool>(ends_when_); }
    [[nodiscard]] bool has_ended(const World& world) const;

    /// Returns the schedule, together with what saves and replays need to know of the model: its
    /// name, and the types that its parameters and set-up use.
    [[nodiscard]] Schedule rules() const;

    /// Returns the types that the rules and the set-up use, sorted by name. Runs the set-up.
    [[nodiscard]] std::vector<Type> types() const;

    /// Return this model after a reload, and the model rebuilt from the sources in a save or
    /// replay. Both throw `Error` if the result is invalid.
    [[nodiscard]] Model reloaded(const ReloadRequest& request) const;
    [[nodiscard]] Model with_sources(const ScriptSources& sources) const;

    /// Returns a simulation that has been set up and populated, with `parameters` or, if that is
    /// empty, the defaults.
    [[nodiscard]] Simulation start(Options options = {}, ValueView parameters = {}) const;

    /// The two steps of `start`. Call them on a new simulation of `rules()`, which many can share.
    void run_setup(Simulation& sim, ValueView parameters = {}) const;
    void run_population(Simulation& sim) const;

    /// Throws `Error` if the model refuses these parameters.
    void check_parameters(ValueView parameters) const;

    /// Checks new parameters and stores them in the world, as an edit that a replay records.
    void change_parameters(Simulation& sim, ValueView parameters) const;

    /// Returns a simulation that continues from a save, or from the end of a replay. The set-up is
    /// not run on that simulation.
    [[nodiscard]] Simulation resume(const Archive& archive, Options options = {}) const;

    /// Returns the entity with this name, spawning it via `on_new_name` if needed, or else null.
    Entity entity_named(Simulation& sim, std::string_view name) const;

    /// Returns the metrics' values, in the order of `metric_names`.
    [[nodiscard]] std::vector<Value> measure(const World& world) const;
    [[nodiscard]] Value measure(const World& world, std::size_t metric) const;

private:
    struct Help {
        std::string parameter;
        std::string text{};
        Read read = Read::throughout;
    };

    Model& add_metric(std::string name, MetricInfo info, std::function<Value(const World&)> body);
    [[nodiscard]] Help help_for(std::string_view parameter) const;

    std::string name_;
    std::string summary_;
    Schedule schedule_;
    Value defaults_;
    std::vector<Type> parameter_types_;
    std::vector<Help> help_;
    std::function<void(ValueView)> check_;
    std::function<void(Simulation&)> setup_;
    std::function<void(Simulation&)> population_;
    std::function<bool(const World&)> ends_when_;
    std::function<void(Simulation&, std::string_view)> on_new_name_;
    std::vector<std::string> metric_names_;
    std::vector<MetricInfo> metric_infos_;
    std::vector<std::function<Value(const World&)>> metrics_;
};

}  // namespace takt
