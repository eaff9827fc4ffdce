#pragma once

// Each target defines these two. A finding is a crash, a hang, a sanitizer's report, an exception
// that is no takt::Error, or a failed `expect`.

#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

namespace fuzz {

std::vector<std::string> seeds();
void try_input(std::string_view bytes);

inline constexpr std::string_view reader = TAKT_READER;

inline void expect(bool condition) {
    if (!condition) {
        std::abort();
    }
}

}  // namespace fuzz

// NOLINTBEGIN(misc-definitions-in-headers): each target includes this once
/// Puts the seeds into the folder that TAKT_CORPUS names.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
    if (const char* corpus = std::getenv("TAKT_CORPUS")) {
        int number = 0;
        for (const std::string& seed : fuzz::seeds()) {
            std::ofstream{corpus + ("/seed" + std::to_string(++number)), std::ios::binary} << seed;
        }
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    fuzz::try_input({reinterpret_cast<const char*>(data), size});
    return 0;
}
// NOLINTEND(misc-definitions-in-headers)
