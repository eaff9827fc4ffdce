// Files that are torn, damaged or cannot be written.

#include "faults/trial.hpp"

#include "support/toys.hpp"

#include <takt/comparison.hpp>

#include <sys/resource.h>

#include <csignal>
#include <filesystem>
#include <fstream>

namespace faults {
namespace {

/// While it lives, no file grows past a size.
class FullDisk {
public:
    explicit FullDisk(rlim_t room) {
        static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
        ::getrlimit(RLIMIT_FSIZE, &before_);
        const rlimit limit{room, before_.rlim_max};
        ::setrlimit(RLIMIT_FSIZE, &limit);
    }
    FullDisk(const FullDisk&) = delete;
    FullDisk& operator=(const FullDisk&) = delete;
    ~FullDisk() { ::setrlimit(RLIMIT_FSIZE, &before_); }

private:
    rlimit before_{};
};

std::string bytes_of(const std::string& path) {
    std::ifstream file{path, std::ios::binary};
    return {std::istreambuf_iterator{file}, {}};
}

template <class Work>
bool is_refused(const Work& work) {
    try {
        work();
    } catch (const takt::Error&) {
        return true;
    }
    return false;
}

}  // namespace

void Trial::load_a_damaged_save() {
    note("damaged save");
    const std::string whole = main_.sim.save();
    std::string damaged = whole;
    const std::size_t place = rng_.uniform(0U, whole.size() - 1);
    if (rng_.chance(0.5)) {
        damaged.resize(place);
    } else {
        damaged[place] = static_cast<char>(damaged[place] ^ rng_.uniform(1, 127));
    }
    require(is_refused([&] { main_.sim.load(takt::Archive::from_bytes(damaged)); }),
            "a save was loaded with damage at byte " + std::to_string(place));
    require(main_.sim.save() == whole, "a load that failed has left a trace");
}

void Trial::save_to_a_full_disk() {
    note("failed save");
    const std::string path = folder_ + "/run.takt";
    main_.sim.save(path);
    const std::string before = bytes_of(path);
    tick(main_);
    const FullDisk disk{rng_.uniform(0U, main_.sim.save().size() - 1)};
    require(is_refused([&] { main_.sim.save(path); }), "a save that failed was not reported");
    require(bytes_of(path) == before, "a save that failed has spoilt the old one");
    require(std::distance(std::filesystem::directory_iterator{folder_}, {}) == 1,
            "a save that failed has left a file");
}

void Trial::record() {
    const std::string path = folder_ + "/run.takt";
    const Tuning compiled = main_.tuning;
    const auto detail =
        rng_.chance(0.5) ? takt::RecordOptions::Detail::full : takt::RecordOptions::Detail::inputs;
    main_.sim.record(path, {detail, rng_.uniform(0U, 3U)});
    std::optional<FullDisk> disk;
    if (rng_.chance(0.5)) {
        disk.emplace(std::filesystem::file_size(path) + rng_.uniform(0U, 3000U));
    }
    std::uint64_t written = main_.tick();
    const bool failed = is_refused([&] {
        for (; !is_at_end(main_) && !needs_new_definitions(main_) && rng_.chance(0.9);
             written = main_.tick()) {
            tick(main_);
        }
        main_.sim.stop_recording();
    });
    require(!failed || disk, "a recording failed for no reason");
    disk.reset();
    note(failed ? "failed recording" : "recording");
    static_cast<void>(is_refused([&] { main_.sim.stop_recording(); }));
    check_world(main_.sim.world());
    // A write may fail as a reload is recorded, and then the tick has not begun.
    main_.sim.restore(takt::World{main_.sim.world()});
    main_.fed = false;

    std::string bytes = bytes_of(path);
    check_replay(bytes, compiled, written);
    bytes.resize(rng_.uniform(0U, bytes.size() - 1));
    if (!is_refused([&] { takt::Archive::from_bytes(bytes); })) {
        note("torn replay");
        require(takt::Archive::from_bytes(bytes).is_cut_off(), "a torn replay passes for whole");
        check_replay(bytes, compiled, 0);
    }
}

void Trial::check_replay(const std::string& bytes, const Tuning& tuning,
                         std::uint64_t whole_until) {
    const takt::Archive replay = takt::Archive::from_bytes(bytes);
    require(replay.last_tick() >= whole_until, "a replay has lost a tick");
    Runner reader = start(tuning);
    const takt::Comparison verdict = verify(replay, reader.sim.rules(), test::quiet());
    require(!verdict.divergence && verdict.hash == seen_.at(replay.last_tick()).hash,
            "a replay does not verify: " + to_string(verdict));
    reader.sim.load(replay, rng_.uniform(replay.first_tick(), replay.last_tick()));
    check_world(reader.sim.world());
}

}  // namespace faults
