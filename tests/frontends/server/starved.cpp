// The command, with allocations that fail at random from SIGUSR1 until SIGUSR2.

#include "models.hpp"

#include <takt/bundled_libraries.hpp>
#include <takt/cli.hpp>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <random>

namespace {

std::atomic<bool> is_starving = false;

/// One in a thousand begins a run of failures, which also hits the code that handles the first.
bool should_fail() {
    static std::atomic<unsigned> threads = 0;
    thread_local std::minstd_rand draws{++threads};
    thread_local bool has_just_failed = false;
    has_just_failed = is_starving && draws() % (has_just_failed ? 2 : 1000) == 0;
    return has_just_failed;
}

}  // namespace

[[gnu::noinline]] void* operator new(std::size_t size) {
    void* memory = should_fail() ? nullptr : std::malloc(size);
    return memory != nullptr ? memory : throw std::bad_alloc{};
}

[[gnu::noinline]] void operator delete(void* memory) noexcept {
    std::free(memory);
}

void operator delete(void* memory, std::size_t /*size*/) noexcept {
    ::operator delete(memory);
}

int main(int argc, char** argv) {
    std::signal(SIGUSR1, [](int) { is_starving = true; });
    std::signal(SIGUSR2, [](int) { is_starving = false; });
    return takt::run_command_line(argc, argv, takt::models::all(), takt::bundled_libraries());
}
