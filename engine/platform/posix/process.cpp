#include "platform/process.hpp"

#include <takt/platform.hpp>
#include <takt/text.hpp>

#include <dlfcn.h>
#include <sys/resource.h>
#include <unistd.h>

#include <clocale>
#include <span>

#ifdef __linux__
#include <link.h>
#endif

namespace takt::platform {

std::uint64_t program_id() {
    std::uint64_t id = 0;
#ifdef __linux__
    const auto note = [](dl_phdr_info* program, std::size_t /*unused*/, void* sum) {
        for (const auto& segment : std::span{program->dlpi_phdr, program->dlpi_phnum}) {
            if (segment.p_type == PT_NOTE) {
                const auto* bytes =
                    reinterpret_cast<const char*>(program->dlpi_addr + segment.p_vaddr);
                *static_cast<std::uint64_t*>(sum) += digest({bytes, segment.p_memsz});
            }
        }
        return 1;  // Stop after the first object, which is the program itself.
    };
    ::dl_iterate_phdr(note, &id);
#endif
    return id;
}

std::string program_bytes() {
    const char* const path = "/proc/self/exe";
    std::error_code ignored;
    return std::filesystem::exists(path, ignored) ? File::open_to_read(path).read_all() : "";
}

void* library_function(const char* library, const char* function) {
    void* const loaded = ::dlopen(library, RTLD_NOW);
    void* const found = loaded == nullptr ? nullptr : ::dlsym(loaded, function);
    if (found == nullptr) {
        throw Error{std::string{"the library "} + library +
                    " is needed for this, and cannot be loaded: " +
                    ::dlerror()};  // NOLINT(concurrency-mt-unsafe): each thread has its own.
    }
    return found;
}

std::vector<std::string> command_arguments(int argc, const char* const* argv) {
    return {argv, argv + argc};
}

bool is_terminal(StandardStream stream) {
    return ::isatty(static_cast<int>(stream)) == 1;
}

void raise_open_file_limit() {
    if (rlimit limit{}; ::getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        ::setrlimit(RLIMIT_NOFILE, &limit);
    }
}

ScopedCLocale::ScopedCLocale() {
    static locale_t plain = ::newlocale(LC_ALL_MASK, "C", nullptr);
    before_ = ::uselocale(plain);
}

ScopedCLocale::~ScopedCLocale() {
    ::uselocale(static_cast<locale_t>(before_));
}

}  // namespace takt::platform
