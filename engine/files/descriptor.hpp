#pragma once

#include <takt/error.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace takt::detail {

/// Thrown where the system takes no more bytes, as on a full disk.
struct WriteFailure : Error {
    using Error::Error;
};

/// An open file. Every failure throws `Error` with the file's name and the system's reason.
class Descriptor {
public:
    Descriptor() = default;
    Descriptor(Descriptor&& other) noexcept
        : number_{std::exchange(other.number_, -1)}, name_{std::move(other.name_)} {}
    Descriptor& operator=(Descriptor&& other) noexcept;
    ~Descriptor();

    static Descriptor open(const std::string& path, int flags, std::string name);

    /// A file that must not exist yet. Messages call it `name`.
    static Descriptor create(const std::string& path, std::string name, unsigned permissions);

    /// A file that can be read at any offset. What comes through a pipe is first copied, and so is
    /// the rest of an inherited file that has been partly read.
    static Descriptor open_to_read(const std::string& path);

    /// A file in `folder` that has no path, so it vanishes however the process ends.
    static Descriptor scratch_in(const std::string& folder, std::string name);

    /// A second handle to the descriptor that a path such as /dev/stdout or /dev/fd/3 stands for.
    /// Unlike a file that is opened anew, it keeps its place. "-" stands for `dash`.
    static std::optional<Descriptor> inherited(const std::string& path, int dash);

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] bool is_regular() const;
    [[nodiscard]] std::uint64_t size() const;

    /// Whether it is the file that standard output or standard error goes to.
    [[nodiscard]] bool is_standard_output() const;

    /// Reads at an offset, so that several readers can share the file. Short only at its end.
    [[nodiscard]] std::size_t read_at(std::uint64_t offset, char* to, std::size_t most) const;
    [[nodiscard]] std::string read_all() const;
    void write(std::string_view bytes) const;

    void truncate() const;

    /// False if another process has locked the file. Where there are no locks, it is true.
    [[nodiscard]] bool try_lock() const;

    /// Writes all that `source` holds or, if it is a pipe, all that comes through it.
    void copy_from(const Descriptor& source) const;

    /// Gives it the owner, group and permissions of the file at `path`, if there is one, as far as
    /// this process may.
    void copy_permissions(const std::string& path) const;

    /// Waits until the contents are on disk.
    void finish() const;

private:
    Descriptor(int number, std::string name, const char* doing);
    [[noreturn]] void fail(const char* doing) const;
    void copy_rest_of(const Descriptor& source) const;

    int number_ = -1;
    std::string name_;
};

}  // namespace takt::detail
