// A command whose one rule breaks determinism: from tick 4 on, it adds a fee if FEE is set.

#include <takt/cli.hpp>
#include <takt/takt.hpp>

#include <cstdlib>

struct Purse {
    std::int64_t coins;
};
TAKT_DESCRIBE(Purse, coins)

int main(int argc, char** argv) {
    const std::int64_t fee = std::getenv("FEE") == nullptr ? 0 : 1;
    takt::Model model{"fickle", "Reads the environment."};
    model.setup([](takt::Simulation& sim) { sim.spawn("ann", Purse{0}); });
    model.schedule().each("earn", takt::Stage::update, [fee](Purse& purse, takt::Context& ctx) {
        purse.coins += 10 - (ctx.tick() >= 4 ? fee : 0);
    });
    return takt::run_command_line(argc, argv, {model});
}
