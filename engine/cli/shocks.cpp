#include "cli/shocks.hpp"

#include "cli/run_arguments.hpp"
#include "text/words.hpp"

namespace takt::detail {

Shocks::Shocks(const Model& model, const World& start, const std::vector<std::string>& arguments) {
    for (const std::string& argument : arguments) {
        const std::size_t colon = argument.find(':');
        if (colon >= argument.find('=')) {
            throw Error{"expected --at TICK:NAME=VALUE, but got " + in_quotes(argument)};
        }
        const std::uint64_t tick = parse_count("--at", argument.substr(0, colon), UINT64_MAX, 1);
        const auto [name, text] =
            split_assignment(argument.substr(colon + 1), "--at TICK:NAME=VALUE");
        Value value = parse_parameter(model, "--at", name, text);
        if (tick <= start.tick()) {
            warnings_.push_back("--at " + argument + " is left out: that tick has run");
            continue;
        }
        if (std::string warning = warning_if_too_late(model, name); !warning.empty()) {
            warnings_.push_back(std::move(warning));
        }
        by_tick_[tick].push_back({name, std::move(value)});
    }
    Value parameters{parameters_in(model, start)};
    for (const auto& [tick, settings] : by_tick_) {
        parameters = with_settings(parameters, settings);
        try {
            model.check_parameters(parameters);
        } catch (const Error& error) {
            throw Error{"--at " + std::to_string(tick) + ": " + error.what()};
        }
    }
}

void Shocks::apply(Simulation& sim) {
    if (next_tick() == sim.world().tick() + 1) {
        const Model& model = *sim.model();
        model.change_parameters(
            sim, with_settings(parameters_in(model, sim.world()), by_tick_.begin()->second));
        by_tick_.erase(by_tick_.begin());
    }
}

std::optional<std::uint64_t> Shocks::next_tick() const {
    return by_tick_.empty() ? std::nullopt : std::optional{by_tick_.begin()->first};
}

}  // namespace takt::detail
