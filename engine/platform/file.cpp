// The parts of `File` that are the same on every system.

#include "platform/process.hpp"

#include <takt/platform.hpp>
#include <takt/text.hpp>

#include <random>

namespace takt::platform {

std::string unused_path_in(const std::string& folder) {
    std::random_device entropy;
    return folder + "/.takt-" + hexadecimal(std::uint64_t{entropy()} << 32U | entropy());
}

File::File(int number, std::string name, const char* doing)
    : number_{number}, name_{std::move(name)} {
    if (number_ < 0) {
        fail(doing);
    }
}

File& File::operator=(File&& other) noexcept {
    std::swap(number_, other.number_);
    std::swap(name_, other.name_);
    return *this;
}

void File::fail(const char* doing) const {
    const std::string reason = last_error_text();
    const std::string message = name_ + ": cannot " + doing + ": " + reason;
    std::string_view{doing} == "write" ? throw WriteFailure{message} : throw Error{message};
}

File File::open_to_read(const std::string& path) {
    std::optional<File> given = inherited(path, StandardStream::input);
    File file = given ? std::move(*given) : open(path, Mode::read);
    file.name_ = path == "-" ? "standard input" : path;
    if (file.is_regular() && file.is_at_start()) {
        return file;
    }
    File copy = scratch_in(std::filesystem::temp_directory_path().string(), file.name());
    copy.copy_rest_of(file);
    return copy;
}

File File::scratch_in(const std::string& folder, std::string name) {
    return create(TemporaryPath{folder}.path(), std::move(name), 0600);
}

std::string File::read_all() const {
    std::string bytes;
    if (size() > bytes.max_size()) {
        throw Error{name_ + " is too large for this machine's memory"};
    }
    bytes.resize(static_cast<std::size_t>(size()));
    bytes.resize(read_at(0, bytes.data(), bytes.size()));
    return bytes;
}

void File::copy_from(const File& source) const {
    source.is_regular() ? source.rewind() : void();
    copy_rest_of(source);
}

void File::copy_rest_of(const File& source) const {
    for (std::string bytes = source.read_some(); !bytes.empty(); bytes = source.read_some()) {
        write(bytes);
    }
}

}  // namespace takt::platform
