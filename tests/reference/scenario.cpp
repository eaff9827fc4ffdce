#include "reference/scenario.hpp"

#include <ostream>

namespace reference {

std::string line(std::string_view what, std::string_view origin, Entity actor, Code code) {
    return std::string{what} + ' ' + std::string{origin} + ' ' + to_string(actor) + ' ' +
           to_string(code);
}

std::string describe(RowKey key, const Row& row) {
    constexpr std::array names{"Plain", "Paired", "Owned", "Merged", "Link", "Pool", "Book"};
    return names.at(static_cast<std::size_t>(key.first)) + ('[' + std::to_string(key.second)) +
           "] = " + std::to_string(row.x) + ", " + std::to_string(row.y) + ", " + to_string(row.to);
}

std::ostream& operator<<(std::ostream& out, const Scenario& scenario) {
    const auto number = [](auto value) { return static_cast<int>(value); };
    for (const auto& [key, row] : scenario.rows) {
        out << describe(key, row) << '\n';
    }
    out << "floor " << scenario.floor << " ceiling " << scenario.ceiling << '\n';
    for (const std::string& system : scenario.left_out) {
        out << "without " << system << '\n';
    }
    for (const Tick& tick : scenario.ticks) {
        out << (tick.first_throws ? "tick in which first throws\n" : "tick\n");
        out << "  swell " << tick.tuning.swell << " shrink " << tick.tuning.shrink << " drift "
            << tick.tuning.drift << (tick.tuning.rated ? " rated\n" : "\n");
        for (const Script& script : tick.scripts) {
            out << "  source " << number(script.source) << " actor " << script.actor << " priority "
                << script.priority << (script.valid ? "\n" : " invalid\n");
            for (const Step& step : script.steps) {
                out << "    verb " << number(step.verb) << " sort " << number(step.sort) << " part "
                    << number(step.part) << " who " << number(step.who.kind) << ':'
                    << step.who.number << " other " << number(step.other.kind) << ':'
                    << step.other.number << " key " << step.key << " a " << step.a << " b "
                    << step.b << " is " << number(step.comparison)
                    << (step.if_alive ? " if alive\n" : "\n");
            }
        }
    }
    return out;
}

}  // namespace reference
