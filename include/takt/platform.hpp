#pragma once

// The operating system services that the engine and its front ends need beyond the standard
// library. This is the only public header that a port to another system must implement. Paths are
// UTF-8 everywhere.

#include <takt/error.hpp>

#include <atomic>
#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace takt::platform {

enum class StandardStream : std::uint8_t { input, output, error };

/// Thrown when the operating system accepts no more bytes, as on a full disk.
struct WriteFailure : Error {
    using Error::Error;
};

/// An open file. Every failure throws `Error` with the file's name and the system's reason.
///
///     const std::string text = takt::platform::File::open_to_read(path).read_all();
class File {
public:
    enum class Mode : std::uint8_t { read, write, append, write_or_create, update_or_create };

    File() = default;
    File(File&& other) noexcept
        : number_{std::exchange(other.number_, -1)}, name_{std::move(other.name_)} {}
    File& operator=(File&& other) noexcept;
    ~File();

    static File open(const std::string& path, Mode mode);

    /// Opens a file for reading at any offset. A pipe, or an inherited file that has been partly
    /// read, is copied first. "-" is standard input.
    static File open_to_read(const std::string& path);

    /// Creates a file in `folder` that has no path, so it vanishes however the process ends.
    static File scratch_in(const std::string& folder, std::string name);

    /// Opens the inherited file behind a path such as /dev/stdout or /dev/fd/3, at its current
    /// offset. "-" stands for the stream `dash`. Returns nullopt for any other path.
    static std::optional<File> inherited(const std::string& path, StandardStream dash);

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] bool is_regular() const;
    [[nodiscard]] std::uint64_t size() const;

    /// Returns whether standard output or standard error goes to this file.
    [[nodiscard]] bool is_standard_output() const;

    /// Reads at an offset, so readers can share the file. A short read happens only at the end.
    [[nodiscard]] std::size_t read_at(std::uint64_t offset, char* to, std::size_t most) const;
    [[nodiscard]] std::string read_all() const;

    /// Waits for the next bytes, as from a pipe or a terminal. Returns an empty string at the end.
    [[nodiscard]] std::string read_some() const;

    void write(std::string_view bytes) const;

    /// Writes the whole contents of `source` to this file.
    void copy_from(const File& source) const;

    /// Returns false if another process has locked the file. Returns true if locks are unsupported.
    [[nodiscard]] bool try_lock() const;

    /// Copies the owner, group and permissions of the file at `path`, as far as this process may.
    void copy_permissions(const std::string& path) const;

    /// Waits until the contents are on disk.
    void sync() const;

private:
    friend class FileReplacement;

    File(int number, std::string name, const char* doing);
    static File create(const std::string& path, std::string name, unsigned permissions);

    /// Opens a file that is about to be replaced, without waiting for a reader if it is a pipe.
    static File open_to_replace(const std::string& path);

    [[noreturn]] void fail(const char* doing) const;
    [[nodiscard]] bool is_at_start() const;
    void rewind() const;
    void copy_rest_of(const File& source) const;

    int number_ = -1;
    std::string name_;
};

/// Reads a path as UTF-8, which the constructor of `std::filesystem::path` does not on Windows.
inline std::filesystem::path path_of(std::string_view text) {
    return std::u8string{text.begin(), text.end()};
}

/// Resolves every symbolic link in a path, even if the final target does not exist yet.
std::filesystem::path resolved(const std::string& path);

/// An unused path in a folder. A file at that path is removed when this object is destroyed or, if
/// `prepare_command` was called, when a signal ends the process.
class TemporaryPath {
public:
    explicit TemporaryPath(const std::string& folder);
    TemporaryPath(const TemporaryPath&) = delete;
    TemporaryPath& operator=(const TemporaryPath&) = delete;
    ~TemporaryPath();

    [[nodiscard]] const std::string& path() const { return path_; }

private:
    std::string path_;
    std::atomic<const char*>* listed_ = nullptr;
};

/// A new file that replaces an old file atomically.
///
///     takt::platform::FileReplacement replacement{path};
///     replacement.file().write(bytes);
///     replacement.file().sync();
///     replacement.put_in_place();
class FileReplacement {
public:
    /// Throws `Error` if `path` exists and is not a writable regular file.
    explicit FileReplacement(const std::string& path);

    [[nodiscard]] const File& file() const { return file_; }

    /// Returns the new file's temporary path, for a library that opens files by name.
    [[nodiscard]] const std::string& path() const { return temporary_.path(); }

    /// Renames the new file to the target path, and returns it, still open. Call `sync` first, or a
    /// power cut could leave the file empty.
    File put_in_place();

private:
    std::filesystem::path target_;
    TemporaryPath temporary_;
    File file_;
};

/// Prepares a command-line process: the descriptors of closed standard streams are never reused, a
/// fatal signal removes temporary files, and writing past the file size limit throws.
void prepare_command();

/// Returns the arguments of `main` in UTF-8, which on Windows `argv` is not.
std::vector<std::string> command_arguments(int argc, const char* const* argv);

bool is_terminal(StandardStream stream);

/// Returns the bytes of the running executable, or an empty string if they are unavailable.
std::string program_bytes();

/// Returns a function of the shared library with this file name, or of one that it depends on. The
/// library is loaded if necessary, and stays loaded. Throws `Error` if either cannot be found.
void* library_function(const char* library, const char* function);

/// Returns the number of threads to use for `requested`, where 0 means one per core.
unsigned usable_threads(unsigned requested);

/// Raises the limit on open files and sockets as far as this process may.
void raise_open_file_limit();

/// While this object exists, a first Ctrl-C or SIGTERM only sets a flag. A second ends the process.
class Interrupt {
public:
    Interrupt();
    ~Interrupt();

    [[nodiscard]] static bool was_received();

private:
    struct EarlierHandlers;

    std::unique_ptr<EarlierHandlers> earlier_;
};

/// Blocks a server's signals, in this thread and all threads it starts, until `next` takes them.
class ServerSignals {
public:
    enum class Request : std::uint8_t { none, stop, reload };

    ServerSignals();
    ~ServerSignals();

    /// Waits for a signal, for at most `most`, which must be under a second, or else indefinitely.
    [[nodiscard]] Request next(std::optional<std::chrono::milliseconds> most) const;

private:
    struct Masks;

    std::unique_ptr<Masks> masks_;
};

/// While this object exists, the C library uses the "C" locale on this thread to compare text and
/// to format numbers.
class ScopedCLocale {
public:
    ScopedCLocale();
    ScopedCLocale(const ScopedCLocale&) = delete;
    ScopedCLocale& operator=(const ScopedCLocale&) = delete;
    ~ScopedCLocale();

private:
    void* before_;
};

/// The kernel's progress in sending what was written to a TCP socket. Its buffer holds megabytes,
/// so completed writes say too little about a slow client. Only Linux reports this.
struct SendProgress {
    /// The time since the kernel last sent data, which it can do only while the client has room.
    std::optional<std::chrono::steady_clock::duration> quiet_for;
    bool has_backlog = false;
};

SendProgress send_progress_of(int socket);

/// Waits until a socket can be read or, if `or_written`, written. Returns false after `most`.
bool wait_for_socket(int socket, bool or_written, std::chrono::milliseconds most);

}  // namespace takt::platform
