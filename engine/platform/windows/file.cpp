// A file is a descriptor of the C library, which only holds the handle. All calls are on the
// handle, so no byte is translated.

#include "platform/process.hpp"
#include "platform/windows/windows.hpp"

#include <takt/platform.hpp>
#include <takt/text.hpp>

#include <io.h>

#include <algorithm>
#include <array>
#include <mutex>

namespace takt::platform {
namespace {

constexpr std::size_t most_at_once = 1U << 30U;

HANDLE handle_of(int number) {
    return reinterpret_cast<HANDLE>(::_get_osfhandle(number));
}

int number_for(HANDLE handle) {
    return handle == INVALID_HANDLE_VALUE
               ? -1
               : ::_open_osfhandle(reinterpret_cast<std::intptr_t>(handle), 0);
}

// As on POSIX, others may read, write, rename and delete a file that is open.
int open_handle(const std::string& path, DWORD access, DWORD disposition) {
    if (valid_utf8(path) != path) {
        ::SetLastError(ERROR_INVALID_NAME);
        return -1;
    }
    return number_for(::CreateFileW(path_of(path).c_str(), access,
                                    FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                                    disposition, FILE_ATTRIBUTE_NORMAL, nullptr));
}

LARGE_INTEGER position_of(HANDLE file) {
    LARGE_INTEGER position{};
    ::SetFilePointerEx(file, {}, &position, FILE_CURRENT);
    return position;
}

OVERLAPPED at_offset(std::uint64_t offset) {
    OVERLAPPED place{};
    place.Offset = static_cast<DWORD>(offset);
    place.OffsetHigh = static_cast<DWORD>(offset >> 32U);
    return place;
}

}  // namespace

std::string last_error_text() {
    const DWORD error = ::GetLastError();
    std::array<wchar_t, 512> words{};
    const DWORD length =
        ::FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, nullptr, error,
                         0, words.data(), static_cast<DWORD>(words.size()), nullptr);
    const std::string text = utf8_of(std::wstring_view{words.data(), length});
    return length == 0 ? "error " + std::to_string(error)
                       : text.substr(0, text.find_last_not_of(".\r\n ") + 1);
}

void sync_folder(const std::filesystem::path& /*folder*/) {}

File::~File() {
    if (number_ >= 0) {
        ::_close(number_);
    }
}

File File::open(const std::string& path, Mode mode) {
    constexpr std::array<std::pair<DWORD, DWORD>, 5> ways{
        {{GENERIC_READ, OPEN_EXISTING},
         {GENERIC_WRITE, OPEN_EXISTING},
         {GENERIC_READ | FILE_APPEND_DATA, OPEN_EXISTING},
         {GENERIC_WRITE, OPEN_ALWAYS},
         {GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS}}};
    const auto [access, disposition] = ways.at(static_cast<std::size_t>(mode));
    return {open_handle(path, access, disposition), path, "open"};
}

File File::create(const std::string& path, std::string name, unsigned /*permissions*/) {
    return {open_handle(path, GENERIC_READ | GENERIC_WRITE, CREATE_NEW), std::move(name), "write"};
}

File File::open_to_replace(const std::string& path) {
    return open(path, Mode::write);
}

std::optional<File> File::inherited(const std::string& path, StandardStream dash) {
    return path == "-" ? std::optional{File{::_dup(static_cast<int>(dash)), path, "open"}}
                       : std::nullopt;
}

bool File::is_standard_output() const {
    const auto identity = [](int number) {
        BY_HANDLE_FILE_INFORMATION about{};
        ::GetFileInformationByHandle(handle_of(number), &about);
        return std::array{about.dwVolumeSerialNumber, about.nFileIndexHigh, about.nFileIndexLow};
    };
    return is_regular() && (identity(number_) == identity(1) || identity(number_) == identity(2));
}

bool File::is_regular() const {
    return ::GetFileType(handle_of(number_)) == FILE_TYPE_DISK;
}

std::uint64_t File::size() const {
    LARGE_INTEGER size{};
    return ::GetFileSizeEx(handle_of(number_), &size) != 0
               ? static_cast<std::uint64_t>(size.QuadPart)
               : 0;
}

bool File::is_at_start() const {
    return position_of(handle_of(number_)).QuadPart == 0;
}

void File::rewind() const {
    ::SetFilePointerEx(handle_of(number_), {}, nullptr, FILE_BEGIN) != 0 ? void() : fail("read");
}

// Reading at an offset moves the file's position here, so that is put back.
std::size_t File::read_at(std::uint64_t offset, char* to, std::size_t most) const {
    static std::mutex moving;
    const std::lock_guard lock{moving};
    const LARGE_INTEGER position = position_of(handle_of(number_));
    std::size_t done = 0;
    for (DWORD count = 1; count != 0 && done != most; done += count) {
        OVERLAPPED place = at_offset(offset + done);
        if (::ReadFile(handle_of(number_), to + done,
                       static_cast<DWORD>(std::min(most - done, most_at_once)), &count,
                       &place) == 0 &&
            ::GetLastError() != ERROR_HANDLE_EOF) {
            fail("read");
        }
    }
    ::SetFilePointerEx(handle_of(number_), position, nullptr, FILE_BEGIN);
    return done;
}

std::string File::read_some() const {
    std::string bytes(std::size_t{1} << 16U, '\0');
    DWORD count = 0;
    if (::ReadFile(handle_of(number_), bytes.data(), static_cast<DWORD>(bytes.size()), &count,
                   nullptr) == 0 &&
        ::GetLastError() != ERROR_BROKEN_PIPE) {
        fail("read");
    }
    bytes.resize(count);
    return bytes;
}

void File::write(std::string_view bytes) const {
    for (DWORD count = 0; !bytes.empty(); bytes.remove_prefix(count)) {
        if (::WriteFile(handle_of(number_), bytes.data(),
                        static_cast<DWORD>(std::min(bytes.size(), most_at_once)), &count,
                        nullptr) == 0) {
            fail("write");
        }
    }
}

// A lock here stops others from reading, so it is on a byte that no file has.
bool File::try_lock() const {
    OVERLAPPED place = at_offset(std::uint64_t{1} << 62U);
    return ::LockFileEx(handle_of(number_), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0,
                        1, 0, &place) != 0 ||
           ::GetLastError() != ERROR_LOCK_VIOLATION;
}

// A new file takes the permissions of its folder.
void File::copy_permissions(const std::string& /*path*/) const {}

void File::sync() const {
    if (is_regular() && ::FlushFileBuffers(handle_of(number_)) == 0) {
        fail("write");
    }
}

TemporaryPath::TemporaryPath(const std::string& folder) : path_{unused_path_in(folder)} {}

TemporaryPath::~TemporaryPath() {
    ::DeleteFileW(path_of(path_).c_str());
}

}  // namespace takt::platform
