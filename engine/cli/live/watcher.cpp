#include "cli/live/watcher.hpp"

#include "files/replacement.hpp"
#include "reload/reload.hpp"

namespace takt::detail {

FileWatch::FileWatch(const std::string& script, const Sources& sources)
    : script_{script}, folder_{resolved(script).parent_path()} {
    tried_ = last_ = read(sources);
}

// A file that is missing reads as empty. Both mean that an editor is in the middle of saving it.
FileWatch::Reading FileWatch::read(const Sources& sources) const {
    std::vector<std::string> paths{script_};
    for (const ScriptFile& file : sources.files) {
        if (std::ranges::count(sources.roots, file.name, &Sources::Root::name) == 0) {
            paths.push_back(folder_ / file.name);
        }
    }
    Reading reading;
    for (const std::string& path : paths) {
        try {
            reading[path] = Descriptor::open_to_read(path).read_all();
        } catch (const Error&) {
            reading[path].clear();
        }
    }
    return reading;
}

std::optional<ReloadRequest> FileWatch::poll(const Sources& sources) {
    const auto now = std::chrono::steady_clock::now();
    if (now < due_) {
        return std::nullopt;
    }
    due_ = now + std::chrono::milliseconds{100};
    Reading reading = read(sources);
    const bool settled = reading == last_ && std::ranges::none_of(reading, [](const auto& file) {
                             return file.second.empty();
                         });
    last_ = std::move(reading);
    if (!settled) {
        return std::nullopt;
    }
    // A file that the last reload brought in is new to the reading, and has not been saved since.
    const bool saved = std::ranges::any_of(last_, [&](const auto& file) {
        const auto tried = tried_.find(file.first);
        return tried != tried_.end() && tried->second != file.second;
    });
    tried_ = last_;
    if (!saved) {
        return std::nullopt;
    }
    const std::string name = std::filesystem::path{script_}.filename();
    return ReloadRequest{.file = {name, last_[script_]}, .path = folder_ / name};
}

}  // namespace takt::detail
