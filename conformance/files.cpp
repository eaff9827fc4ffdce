// Files of format version 1 must open for ever, and a replay must verify on every other build.
//
//     files               checks those in format1/
//     files write FOLDER  writes the same three with this build
//     files FOLDER...     checks those in each folder

#include "orchard.hpp"

#include <iostream>
#include <sstream>

namespace {

void write(const std::string& folder) {
    for (const auto detail :
         {takt::RecordOptions::Detail::inputs, takt::RecordOptions::Detail::full}) {
        takt::Simulation sim{orchard::rules(), {.seed = {1, 2}}};
        orchard::plant(sim);
        sim.record(
            folder + (detail == takt::RecordOptions::Detail::full ? "/full.takt" : "/inputs.takt"),
            {detail, 8});
        orchard::run(sim, 12);
        sim.save(folder + "/save.takt");
        orchard::run(sim, 8);
        sim.stop_recording();
    }
}

void check(const std::string& folder) {
    const takt::Archive save = takt::Archive::open(folder + "/save.takt");
    std::ostringstream json;
    save.write_json(json);
    const std::string text = json.str();
    std::cout << text.substr(text.find('\n') + 1);  // The first line names the build.

    takt::Simulation sim{orchard::rules()};
    sim.load(save);
    orchard::run(sim, 8);
    std::cout << "resumed to tick " << sim.world().tick() << ", hash " << std::hex << sim.hash()
              << std::dec << '\n';
    for (const char* name : {"inputs.takt", "full.takt"}) {
        const takt::Archive replay = takt::Archive::open(folder + '/' + name);
        std::cout << name << ": " << to_string(verify(replay, orchard::rules()));
    }

    takt::Schedule windy = orchard::rules();
    windy.each("gust", takt::Stage::late, [](orchard::Bee& bee) { bee.y = 0; }).every(9);
    const takt::Comparison result = verify(takt::Archive::open(folder + "/full.takt"), windy);
    const takt::Divergence& found = result.divergence.value();
    std::cout << "with a gust: tick " << found.tick << ", " << found.author.value().rule << ", "
              << found.fields.at(0).type << '.' << found.fields.at(0).field << '\n';
}

}  // namespace

int main(int argc, char** argv) {
    const std::vector<std::string> arguments{argv + 1, argv + argc};
    if (arguments.size() == 2 && arguments[0] == "write") {
        write(arguments[1]);
        return 0;
    }
    for (const std::string& folder :
         arguments.empty() ? std::vector<std::string>{TAKT_FORMAT_1} : arguments) {
        check(folder);
    }
}
