#include <takt/cli.hpp>
#include <takt/ledger.hpp>

int main(int argc, char** argv) {
    takt::Model model{"clock", "Only counts its ticks."};
    takt::ledger::add(model.schedule());
    model.metric("now", [](const takt::World& world) { return world.tick(); });
    return takt::run_command_line(argc, argv, {model});
}
