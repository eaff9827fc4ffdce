#include "experiment/shocks.hpp"

namespace takt::frontend {

Shocks::Shocks(const Model& model, const World& start, const std::vector<Shock>& shocks) {
    for (const Shock& shock : shocks) {
        const auto& [name, text] = shock.setting;
        Value value = parse_parameter(model, "--at", name, text);
        if (shock.tick <= start.tick()) {
            warnings_.push_back("--at " + std::to_string(shock.tick) + ':' + name + '=' + text +
                                " is left out: that tick has run");
            continue;
        }
        if (std::string warning = warning_if_too_late(model, name); !warning.empty()) {
            warnings_.push_back(std::move(warning));
        }
        by_tick_[shock.tick].push_back({name, std::move(value)});
    }
    Value parameters = model.parameters_in(start);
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
            sim, with_settings(model.parameters_in(sim.world()), by_tick_.begin()->second));
        by_tick_.erase(by_tick_.begin());
    }
}

std::optional<std::uint64_t> Shocks::next_tick() const {
    return by_tick_.empty() ? std::nullopt : std::optional{by_tick_.begin()->first};
}

}  // namespace takt::frontend
