#include <takt/cli.hpp>

int main(int argc, char** argv) {
    takt::Model model{"clock", "Only counts its ticks."};
    model.metric("now", [](const takt::World& world) { return world.tick(); });
    return takt::run_command_line(argc, argv, {model});
}
