// Fuzzes the readers of saves and replays. Checksums would stop nearly every mutation, so an input
// that does not start as a file does is taken as sections, each a letter and its bytes, and is
// sealed first.

#include "fuzzer.hpp"
#include "orchard.hpp"
#include "persistence/blocks.hpp"

#include <sstream>

namespace fuzz {
namespace {

using takt::Archive;
using takt::detail::Section;

constexpr std::string_view separator = "<SECTION>";

std::string unsealed(const std::string& file) {
    const takt::detail::Source source{"", {}, file, file.size()};
    takt::detail::BlockReader in{source};
    std::string sections;
    for (std::string bytes; in.offset() != file.size();) {
        sections += static_cast<char>(in.next(&bytes));
        sections.append(bytes).append(separator);
    }
    return sections;
}

std::string sealed(std::string_view sections) {
    std::string file;
    takt::detail::BlockWriter out{[&](std::string_view part) { file += part; }};
    while (sections.size() > 1) {
        const std::size_t end = std::min(sections.find(separator, 1), sections.size());
        out.write(static_cast<Section>(sections[0] & 7), sections.substr(1, end - 1));
        sections.remove_prefix(std::min(end + separator.size(), sections.size()));
    }
    out.flush();
    return file;
}

const takt::Schedule& rules() {
    static const takt::Schedule schedule = [] {
        takt::Schedule made = orchard::rules();
        made.migrate<orchard::Tree>().formerly("Tred").renamed("applet", "apples").dropped("ringr");
        made.forget("Bed");
        return made;
    }();
    return schedule;
}

takt::Simulation fresh() {
    return takt::Simulation{rules(), {.threads = 1, .logger = takt::silent_logger()}};
}

/// A small file, which the fuzzer can get through quickly.
std::string sample(takt::RecordOptions::Detail detail, int ticks) {
    std::ostringstream replay;
    takt::Simulation sim = fresh();
    sim.set_resource(orchard::Till{});
    sim.spawn("elder", orchard::Tree{}, orchard::Bee{1, 2});
    orchard::run(sim, ticks);
    sim.record(replay, {detail, 2});
    orchard::run(sim, 3);
    sim.stop_recording();
    return reader == "save" ? sim.save() : replay.str();
}

template <class Attempt>
void allowing_errors(Attempt attempt) {
    try {
        attempt();
    } catch (const takt::Error&) {
        return;
    }
}

/// Whatever loads must tick, and must save to bytes that load as the same world.
void load(const Archive& archive) {
    takt::Simulation sim = fresh();
    sim.load(archive, archive.last_tick());
    sim.tick();
    bool same = false;
    allowing_errors([&] { same = Archive::from_bytes(sim.save()).world().hash() == sim.hash(); });
    expect(same);
}

}  // namespace

std::vector<std::string> seeds() {
    const std::string full = sample(takt::RecordOptions::Detail::full, 6);
    return {full, unsealed(full), unsealed(sample(takt::RecordOptions::Detail::inputs, 1))};
}

void try_input(std::string_view bytes) {
    static const Archive sound = Archive::from_bytes(sample(takt::RecordOptions::Detail::full, 6));
    allowing_errors([&] {
        const Archive archive =
            Archive::from_bytes(bytes.starts_with('\x89') ? std::string{bytes} : sealed(bytes));
        std::ostringstream json;
        allowing_errors([&] { archive.write_json(json); });
        allowing_errors([&] { load(archive); });
        allowing_errors([&] { json << to_string(diff(sound, archive)); });
        if (archive.is_replay()) {
            json << to_string(verify(archive, rules(), {.threads = 1}));
        }
    });
}

}  // namespace fuzz
