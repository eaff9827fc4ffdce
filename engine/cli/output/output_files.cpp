#include "cli/output/output_files.hpp"

#include <takt/error.hpp>

#include <fcntl.h>
#include <sys/stat.h>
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

/// Where a path leads, so that a symbolic link stays one.
fs::path resolved(const std::string& path) {
    std::error_code error;
    const fs::path real = fs::weakly_canonical(fs::absolute(path, error), error);
    return error ? fs::path{path} : real;
}

unsigned permissions_for(const fs::path& path) {
    struct stat existing {};
    if (::stat(path.c_str(), &existing) == 0) {
        return existing.st_mode & 0777U;
    }
    const mode_t mask = ::umask(0);
    ::umask(mask);
    return 0666U & ~mask;
}

}  // namespace

/// Gathers its contents in a scratch file.
class OutputFiles::File : private std::streambuf {
public:
    explicit File(const std::string& path) : target_{resolved(path)}, stream_{this} {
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
            device_ ? fs::temp_directory_path() : target_.parent_path(), path);
        setp(buffer_.data(), buffer_.data() + buffer_.size());
        stream_.exceptions(std::ios::badbit);
        stream_.imbue(std::locale::classic());
    }

    File(const File&) = delete;
    File& operator=(const File&) = delete;

    ~File() override {
        if (!prepared_path_.empty()) {
            ::unlink(prepared_path_.c_str());
        }
    }

    std::ostream& stream() { return stream_; }

    void prepare() {
        sync();
        if (device_) {
            device_->copy_from(scratch_);
            return;
        }
        const Descriptor file =
            Descriptor::create_in(target_.parent_path(), scratch_.name(), prepared_path_);
        file.copy_from(scratch_);
        file.finish(permissions_for(target_));
    }

    void put_in_place() {
        if (device_) {
            return;
        }
        std::error_code error;
        fs::rename(prepared_path_, target_, error);
        if (error) {
            throw Error{scratch_.name() + ": cannot replace it: " + error.message()};
        }
        prepared_path_.clear();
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

    fs::path target_;
    std::optional<Descriptor> device_;  // A pipe or terminal, which cannot be replaced.
    Descriptor scratch_;
    std::string prepared_path_;
    std::array<char, std::size_t{1} << 16U> buffer_{};
    std::ostream stream_;
};

OutputFiles::OutputFiles() = default;
OutputFiles::~OutputFiles() = default;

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
}

}  // namespace takt::detail
