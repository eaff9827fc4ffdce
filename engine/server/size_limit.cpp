#include "server/size_limit.hpp"

#include "format/world_codec.hpp"
#include "simulation/simulation_state.hpp"

namespace takt::detail {
namespace {

/// It is no `Error`, so that a script cannot catch it and go on.
struct WorldTooLarge : std::exception {};

/// Measures a world each time that its edits and ticks have grown by half, so all the measuring
/// takes about three times as long as the last.
class SizeObserver final : public Witness {
public:
    SizeObserver(const Simulation& sim, std::size_t most) : sim_{sim}, most_{most} {}

    void edited(SimulationState& /*state*/, const HostEdit& /*edit*/) override { count_change(); }
    void ticked(SimulationState& /*state*/, Duration /*elapsed*/,
                const TickReport& /*report*/) override {
        count_change();
    }

    void measure() const {
        if (stored_form(sim_.world(), *state_of(sim_).plan).size() > most_) {
            throw WorldTooLarge{};
        }
    }

private:
    void count_change() {
        if (++changes_ == next_measure_) {
            next_measure_ += next_measure_ / 2;
            measure();
        }
    }

    const Simulation& sim_;
    std::size_t most_;
    std::uint64_t changes_ = 0;
    std::uint64_t next_measure_ = 16;
};

}  // namespace

std::string stored_form(const World& world, const Plan& plan) {
    Encoder out;
    write_world(out, world, readers_of(plan));
    return std::string{out.bytes()};
}

void set_up_within(std::size_t most, Simulation& sim, const std::function<void()>& set_up) {
    const auto observer = std::make_shared<SizeObserver>(sim, most);
    state_of(sim).history = observer;
    try {
        set_up();
        observer->measure();
    } catch (const WorldTooLarge&) {
        throw Error{"the match would be larger than " + size_limit_text(most)};
    }
}

std::string size_limit_text(std::size_t most) {
    return "the limit of " + std::to_string(most) + " bytes, which the server's --max-match sets";
}

}  // namespace takt::detail
