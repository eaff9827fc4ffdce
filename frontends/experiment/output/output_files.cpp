#include "experiment/output/output_files.hpp"

#include <takt/error.hpp>
#include <takt/platform.hpp>

#include <array>
#include <optional>
#include <thread>

namespace takt::frontend {
namespace fs = std::filesystem;

namespace {

/// Opens `path` if it cannot be replaced by renaming: a pipe, a device, or an inherited descriptor.
/// Writing through an inherited descriptor keeps its offset in a file that it is redirected to.
std::optional<platform::File> stream_behind(const std::string& path) {
    if (std::optional<platform::File> given =
            platform::File::inherited(path, platform::StandardStream::output)) {
        return given;
    }
    if (std::error_code ignored; !fs::exists(platform::path_of(path), ignored)) {
        return std::nullopt;
    }
    // Opening the file reveals now, and not after the run, whether it is writable.
    platform::File existing = platform::File::open(path, platform::File::Mode::append);
    return existing.is_regular() ? std::nullopt : std::optional{std::move(existing)};
}

bool is_stream(const std::string& path) {
    std::error_code ignored;
    const fs::file_status status = fs::status(platform::path_of(path), ignored);
    return platform::File::inherited(path, platform::StandardStream::output) ||
           (fs::exists(status) && !fs::is_regular_file(status));
}

/// Serialises runs that start to record in the same folder. The lock is best-effort: if it cannot
/// be taken within a second, the run continues without it.
platform::File lock_folder(const fs::path& folder) {
    try {
        platform::File opened = platform::File::open(folder.string(), platform::File::Mode::read);
        for (int tries = 0; tries != 200 && !opened.try_lock(); ++tries) {
            std::this_thread::sleep_for(std::chrono::milliseconds{5});
        }
        return opened;
    } catch (const Error&) {
        return {};
    }
}

}  // namespace

/// An output stream that collects its contents in a scratch file until the commit.
class OutputFiles::File : private std::streambuf {
public:
    explicit File(const std::string& path) : device_{stream_behind(path)}, stream_{this} {
        scratch_ = platform::File::scratch_in(
            (device_ ? fs::temp_directory_path() : platform::resolved(path).parent_path()).string(),
            path);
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
        replacement_->file().sync();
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

    std::optional<platform::File> device_;  // A pipe or terminal, which cannot be replaced.
    platform::File scratch_;
    std::optional<platform::FileReplacement> replacement_;
    std::array<char, std::size_t{1} << 16U> buffer_{};
    std::ostream stream_;
};

OutputFiles::OutputFiles() = default;

OutputFiles::~OutputFiles() {
    std::error_code ignored;
    if (set_aside_) {
        fs::rename(platform::path_of(set_aside_->path()), recording_, ignored);
    } else if (!recording_.empty()) {
        fs::remove(recording_, ignored);
    }
}

void OutputFiles::require_file(const std::string& path, const std::string& option) {
    const std::optional<platform::File> given =
        platform::File::inherited(path, platform::StandardStream::output);
    if (path.empty() || (given && given->is_standard_output())) {
        throw Error{option + " needs a file of its own, which nothing else is printed to"};
    }
}

void OutputFiles::record_to(const std::string& path, const std::string& option,
                            const std::function<void()>& start) {
    require_file(path, option);
    protect(path, option);
    if (is_stream(path)) {
        return start();
    }
    const fs::path real = platform::resolved(path);
    const platform::File turn = lock_folder(real.parent_path());
    if (std::error_code error; fs::exists(real, error)) {
        if (!platform::File::open(path, platform::File::Mode::write).try_lock()) {
            throw Error{path + ": another run is recording to it: give each a file of its own"};
        }
        if (fs::rename(real,
                       platform::path_of(set_aside_.emplace(real.parent_path().string()).path()),
                       error);
            error) {
            set_aside_.reset();
            throw Error{path + ": cannot replace it: " + error.message()};
        }
    }
    recording_ = real;
    platform::File::open(real.string(), platform::File::Mode::write_or_create)
        .copy_permissions(set_aside_ ? set_aside_->path() : "");
    start();
}

void OutputFiles::keep_recording() {
    recording_.clear();
    set_aside_.reset();
}

void OutputFiles::protect_input(const std::string& path, const std::string& option) {
    claimed_.emplace_back(platform::resolved(path), option);
}

void OutputFiles::protect(const std::string& path, const std::string& option) {
    if (is_stream(path)) {
        return;
    }
    std::error_code ignored;
    const fs::path real = platform::resolved(path);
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
    keep_recording();
}

}  // namespace takt::frontend
