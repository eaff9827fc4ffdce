#include "cli/output/output_files.hpp"

#include "files/replacement.hpp"

#include <takt/error.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <optional>

namespace takt::detail {
namespace fs = std::filesystem;

namespace {

/// The standard stream that `path` means, or -1. Writing through the stream itself keeps its place
/// when it has been redirected to a file.
int standard_stream(const std::string& path) {
    if (path == "-" || path == "/dev/stdout") {
        return STDOUT_FILENO;
    }
    return path == "/dev/stderr" ? STDERR_FILENO : -1;
}

}  // namespace

/// Gathers its contents in a scratch file.
class OutputFiles::File : private std::streambuf {
public:
    explicit File(const std::string& path) : stream_{this} {
        std::error_code ignored;
        const fs::file_status status = fs::status(path, ignored);
        if (standard_stream(path) >= 0) {
            device_ = Descriptor::duplicate(standard_stream(path), path);
        } else if (fs::exists(status)) {
            // Opening shows now, not after the run, whether it may be written.
            Descriptor existing = Descriptor::open(path, O_WRONLY, path);
            if (!existing.is_regular()) {
                device_ = std::move(existing);
            }
        }
        scratch_ = Descriptor::scratch_in(
            device_ ? fs::temp_directory_path() : resolved(path).parent_path(), path);
        setp(buffer_.data(), buffer_.data() + buffer_.size());
        stream_.exceptions(std::ios::badbit);
        stream_.imbue(std::locale::classic());
    }

    File(const File&) = delete;
    File& operator=(const File&) = delete;

    ~File() override = default;

    std::ostream& stream() { return stream_; }

    void prepare() {
        sync();
        if (device_) {
            device_->copy_from(scratch_);
            return;
        }
        replacement_.emplace(scratch_.name());
        replacement_->file().copy_from(scratch_);
        replacement_->file().finish();
    }

    void put_in_place() {
        if (replacement_) {
            replacement_->put_in_place();
        }
    }

private:
    int sync() override {
        scratch_.write({pbase(), pptr()});
        setp(buffer_.data(), buffer_.data() + buffer_.size());
        return 0;
    }

    int_type overflow(int_type letter) override {
        sync();
        return traits_type::eq_int_type(letter, traits_type::eof())
                   ? 0
                   : sputc(traits_type::to_char_type(letter));
    }

    std::optional<Descriptor> device_;  // A pipe or terminal, which cannot be replaced.
    Descriptor scratch_;
    std::optional<Replacement> replacement_;
    std::array<char, std::size_t{1} << 16U> buffer_{};
    std::ostream stream_;
};

OutputFiles::OutputFiles() = default;

OutputFiles::~OutputFiles() {
    std::error_code ignored;
    for (const auto& [path, old] : moved_aside_) {
        old.empty() ? void(fs::remove(path, ignored)) : fs::rename(old, path, ignored);
    }
}

void OutputFiles::require_file(const std::string& path, const std::string& option) {
    if (path.empty() || standard_stream(path) >= 0) {
        throw Error{option + " needs a file of its own, which nothing else is printed to"};
    }
}

void OutputFiles::make_way(const std::string& path, const std::string& option) {
    require_file(path, option);
    protect(path, option);
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (fs::exists(status) && !fs::is_regular_file(status)) {
        return;
    }
    const fs::path real = resolved(path);
    std::string old;
    if (fs::exists(status)) {
        Descriptor::open(path, O_WRONLY, path);  // Shows whether it may be written.
        Descriptor::create_in(real.parent_path(), path, old, 0600);
        if (fs::rename(real, old, error); error) {
            ::unlink(old.c_str());
            throw Error{path + ": cannot replace it: " + error.message()};
        }
    }
    moved_aside_.emplace_back(real, old);
    Descriptor::open(real, O_WRONLY | O_CREAT, path).copy_permissions(old);
}

void OutputFiles::protect_input(const std::string& path, const std::string& option) {
    claimed_.emplace_back(resolved(path), option);
}

void OutputFiles::protect(const std::string& path, const std::string& option) {
    std::error_code ignored;
    const fs::file_status status = fs::status(path, ignored);
    if (standard_stream(path) >= 0 || (fs::exists(status) && !fs::is_regular_file(status))) {
        return;
    }
    const fs::path real = resolved(path);
    for (const auto& [other, other_option] : claimed_) {
        if (other == real || fs::equivalent(other, real, ignored)) {
            throw Error{path + ": " + other_option + " and " + option +
                        " name the same file: give each its own"};
        }
    }
    claimed_.emplace_back(real, option);
}

std::ostream& OutputFiles::open(const std::string& path, const std::string& option) {
    if (path.empty()) {
        throw Error{option + " needs a file name"};
    }
    protect(path, option);
    return files_.emplace_back(std::make_unique<File>(path))->stream();
}

void OutputFiles::commit() {
    for (const auto& file : files_) {
        file->prepare();
    }
    for (const auto& file : files_) {
        file->put_in_place();
    }
    for (const auto& [path, old] : std::exchange(moved_aside_, {})) {
        ::unlink(old.c_str());
    }
}

}  // namespace takt::detail
