// TAKT_FAULT_SECONDS says for how long, and TAKT_FAULT_SEED from which seed on.

#include "faults/trial.hpp"

#include "support/catch.hpp"

#include <unistd.h>

#include <filesystem>
#include <iostream>

namespace faults {
namespace {

std::uint64_t setting(const char* name, std::uint64_t otherwise) {
    const char* text = std::getenv(name);
    return text == nullptr ? otherwise : std::stoull(text);
}

TEST_CASE("no fault breaks a promise") {
    const auto folder =
        std::filesystem::temp_directory_path() / ("takt-faults-" + std::to_string(::getpid()));
    std::filesystem::create_directory(folder);
    const auto end =
        std::chrono::steady_clock::now() + std::chrono::seconds{setting("TAKT_FAULT_SECONDS", 60)};
    const std::uint64_t first = setting("TAKT_FAULT_SEED", 0);
    Tally tally;
    std::uint64_t seed = first;
    do {
        // Catch shows this after a crash too.
        INFO("to repeat it: TAKT_FAULT_SECONDS=0 TAKT_FAULT_SEED=" << seed);
        Trial trial{seed++, folder, tally};
        try {
            trial.run();
        } catch (const std::exception& error) {
            FAIL(error.what() << "\nafter: " << trial.story());
        }
    } while (std::chrono::steady_clock::now() < end);
    std::filesystem::remove_all(folder);

    std::cout << "seeds " << first << " to " << seed - 1 << '\n';
    for (const auto& [event, count] : tally) {
        std::cout << count << ' ' << event << '\n';
    }
    // It is only worth as much as it reaches.
    CHECK((seed - first < 50 || tally.size() == 21));
}

}  // namespace
}  // namespace faults
