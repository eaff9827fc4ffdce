#pragma once

#include <takt/simulation.hpp>

#include <functional>
#include <string>
#include <vector>

namespace takt {

/// When a model reads one of its parameters.
enum class Read : std::uint8_t { throughout, at_start };

/// A whole simulation that the command line can list and run: rules, parameters, a set-up and
/// metrics. Its actions are those that its schedule translates.
///
///     takt::Model model{"town", "Tenants pay rent."};
///     model.parameters(Rents{.weekly = 3}).help("weekly", "coins that a tenant pays");
///     model.schedule().each("pay", takt::Stage::update, pay);
///     model.setup([](takt::Simulation& sim) { sim.spawn("ann", Purse{10}); });
///     model.metric("people", [](const takt::World& world) { return world.entity_count(); });
class Model {
public:
    /// The command line knows it by `name`, and lists it with `summary`.
    Model(std::string name, std::string summary);

    /// Where its rules are registered.
    [[nodiscard]] Schedule& schedule() { return schedule_; }
    [[nodiscard]] const Schedule& schedule() const { return schedule_; }

    /// Makes each field of a described struct a parameter, with its value here as the default.
    /// Rules read the parameters as the resource `T`.
    template <detail::Described T>
    Model& parameters(const T& defaults) {
        return parameters(ValueView::of(defaults));
    }

    /// The same with a check, `void(const T&)`, that throws `Error` to refuse values. It runs
    /// before the set-up, and before each change in mid-run.
    template <detail::Described T, class Validate>
    Model& parameters(const T& defaults, Validate body) {
        return parameters(ValueView::of(defaults), [body](ValueView all) { body(all.as<T>()); });
    }
    Model& parameters(ValueView defaults, std::function<void(ValueView)> body = {});

    /// Says what a parameter means, and whether a change in mid-run has any effect.
    Model& help(std::string_view parameter, std::string text, Read read = Read::throughout);

    /// Builds the first world. The parameters are already in it.
    Model& setup(std::function<void(Simulation&)> body);

    /// Spawns the model's own population, after the set-up. `--init` takes its place.
    Model& population(std::function<void(Simulation&)> body);

    /// Ends a run as soon as `condition` holds of the world.
    Model& ends_when(std::function<bool(const World&)> condition);

    /// Lets an input file name entities that do not exist yet: `body` must spawn one with that
    /// name. Without this, an unknown name is an error in the file.
    Model& on_new_name(std::function<void(Simulation&, std::string_view name)> body);

    /// A figure to report: `T(const World&)`, for any `T` that a field may have.
    template <class F>
    Model& metric(const std::string& name, F body) {
        return add_metric(name, [body](const World& world) {
            if constexpr (std::is_same_v<decltype(body(world)), Value>) {
                return body(world);
            } else {
                return Value::of(body(world));
            }
        });
    }

    /// As they were given.
    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] const std::string& summary() const { return summary_; }

    /// The parameters' defaults. Empty if there are none.
    [[nodiscard]] const Value& defaults() const { return defaults_; }

    /// What `help` said of a parameter.
    [[nodiscard]] std::string help_of(std::string_view parameter) const;
    [[nodiscard]] Read read_of(std::string_view parameter) const;

    /// In the order in which they were added.
    [[nodiscard]] const std::vector<std::string>& metric_names() const { return metric_names_; }

    /// Whether it has an `ends_when`, and whether that holds.
    [[nodiscard]] bool ends_by_itself() const { return static_cast<bool>(ends_when_); }
    [[nodiscard]] bool has_ended(const World& world) const;

    /// The schedule, with what files need to know of the model: its name, and the types that its
    /// parameters and set-up use.
    [[nodiscard]] Schedule rules() const;

    /// A simulation that has been set up and populated, with the given parameters or else the
    /// defaults.
    [[nodiscard]] Simulation start(Options options = {}, ValueView parameters = {}) const;

    /// The two steps of `start`, for a new simulation of `rules()`. Many can share those.
    void run_setup(Simulation& sim, ValueView parameters = {}) const;
    void run_population(Simulation& sim) const;

    /// Throws `Error` if the model refuses these parameters.
    void check_parameters(ValueView parameters) const;

    /// Checks new parameters and puts them in the world, as an edit that a replay records.
    void change_parameters(Simulation& sim, ValueView parameters) const;

    /// A simulation that goes on from a save, or from the end of a replay. The set-up is not run on
    /// it.
    [[nodiscard]] Simulation resume(const Archive& archive, Options options = {}) const;

    /// The entity with this name, spawned through `on_new_name` if need be. Else the null handle.
    Entity entity_named(Simulation& sim, std::string_view name) const;

    /// The metrics, in the order of `metric_names`.
    [[nodiscard]] std::vector<Value> measure(const World& world) const;
    [[nodiscard]] Value measure(const World& world, std::size_t metric) const;

private:
    struct Help {
        std::string parameter;
        std::string text{};
        Read read = Read::throughout;
    };

    Model& add_metric(std::string name, std::function<Value(const World&)> body);
    [[nodiscard]] Help help_for(std::string_view parameter) const;

    std::string name_;
    std::string summary_;
    Schedule schedule_;
    Value defaults_;
    std::vector<Help> help_;
    std::function<void(ValueView)> check_;
    std::function<void(Simulation&)> setup_;
    std::function<void(Simulation&)> population_;
    std::function<bool(const World&)> ends_when_;
    std::function<void(Simulation&, std::string_view)> on_new_name_;
    std::vector<std::string> metric_names_;
    std::vector<std::function<Value(const World&)>> metrics_;
};

}  // namespace takt
