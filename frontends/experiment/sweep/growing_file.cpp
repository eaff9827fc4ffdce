#include "experiment/sweep/growing_file.hpp"

#include <takt/platform.hpp>

namespace takt::frontend {

GrowingFile::GrowingFile(std::string path) : path_{std::move(path)} {
    static_cast<void>(platform::FileReplacement{path_});  // Throws if it cannot be replaced.
    file_ = platform::File::open(path_, platform::File::Mode::update_or_create);
    if (!file_.try_lock()) {
        throw Error{path_ + ": another sweep is writing it: give each shard a file of its own"};
    }
}

std::string GrowingFile::copy_aside() const {
    std::string name;
    for (int number = 1; name.empty() || std::filesystem::exists(platform::path_of(name));
         ++number) {
        name = path_ + '.' + std::to_string(number);
    }
    platform::FileReplacement copy{name};
    copy.file().copy_from(file_);
    copy.file().sync();
    copy.put_in_place();
    return path_ + " held rows that are not of this sweep: it is kept as " + name;
}

void GrowingFile::rewrite(std::string header, std::uint64_t runs,
                          const std::function<std::string(std::uint64_t)>& text_of) {
    platform::FileReplacement replacement{path_};
    std::string text = std::move(header);
    for (std::uint64_t run = 0; run != runs; ++run) {
        if ((text += text_of(run)).size() > std::size_t{1} << 20U) {
            replacement.file().write(std::exchange(text, {}));
        }
    }
    replacement.file().write(text);
    replacement.file().sync();
    static_cast<void>(replacement.file().try_lock());  // Before another process can open it.
    file_ = replacement.put_in_place();
}

}  // namespace takt::frontend
