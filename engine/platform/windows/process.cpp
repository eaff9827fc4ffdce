#include "platform/process.hpp"
#include "platform/windows/windows.hpp"

#include <takt/platform.hpp>
#include <takt/text.hpp>

#include <fcntl.h>
#include <io.h>
#include <shellapi.h>

#include <clocale>
#include <csignal>

namespace takt::platform {
namespace {

std::atomic<bool> interrupted = false;

}  // namespace

// The program's headers hold the time at which it was linked, and the size of each section.
std::uint64_t program_id() {
    const auto* const image = reinterpret_cast<const char*>(::GetModuleHandleW(nullptr));
    return digest(
        {image + reinterpret_cast<const IMAGE_DOS_HEADER*>(image)->e_lfanew + sizeof(DWORD),
         sizeof(IMAGE_FILE_HEADER)});
}

std::string program_bytes() {
    std::wstring path(32'768, L'\0');
    path.resize(::GetModuleFileNameW(nullptr, path.data(), static_cast<DWORD>(path.size())));
    return File::open_to_read(utf8_of(path)).read_all();
}

// In text mode, the same output would be other bytes than on Linux.
void prepare_command() {
    for (const int standard : {0, 1, 2}) {
        ::_setmode(standard, _O_BINARY);
    }
    ::SetConsoleOutputCP(CP_UTF8);
}

// `argv` has lost whatever the system's code page lacks. Arguments that are not the process's own
// are left as they are.
std::vector<std::string> command_arguments(int argc, const char* const* argv) {
    int count = 0;
    const std::unique_ptr<wchar_t*, decltype(&::LocalFree)> wide{
        ::CommandLineToArgvW(::GetCommandLineW(), &count), ::LocalFree};
    std::vector<std::string> arguments{argv, argv + argc};
    const bool are_own =
        wide && count == argc && std::equal(arguments.begin(), arguments.end(), __argv);
    for (std::size_t i = 0; are_own && i != arguments.size(); ++i) {
        arguments[i] = utf8_of(wide.get()[i]);
    }
    return arguments;
}

bool is_terminal(StandardStream stream) {
    DWORD mode = 0;
    return ::GetConsoleMode(reinterpret_cast<HANDLE>(::_get_osfhandle(static_cast<int>(stream))),
                            &mode) != 0 &&
           (mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

struct Interrupt::EarlierHandlers {
    void (*handler)(int);
};

// Windows puts the default handler back after the first signal, so a second ends the process.
Interrupt::Interrupt()
    : earlier_{
          new EarlierHandlers{std::signal(SIGINT, [](int /*signal*/) { interrupted = true; })}} {
    interrupted = false;
}

Interrupt::~Interrupt() {
    std::signal(SIGINT, earlier_->handler);
}

bool Interrupt::was_received() {
    return interrupted;
}

// This C library has one locale for the whole process, so it is changed only if it has to be.
ScopedCLocale::ScopedCLocale() : before_{nullptr} {
    if (const std::string_view name = std::setlocale(LC_ALL, nullptr); name != "C") {
        before_ = new std::string{name};
        std::setlocale(LC_ALL, "C");
    }
}

ScopedCLocale::~ScopedCLocale() {
    if (const std::unique_ptr<std::string> name{static_cast<std::string*>(before_)}; name) {
        std::setlocale(LC_ALL, name->c_str());
    }
}

}  // namespace takt::platform
