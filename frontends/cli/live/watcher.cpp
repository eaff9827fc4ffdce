#include "cli/live/watcher.hpp"

#include <takt/platform.hpp>

#include <algorithm>

namespace takt::frontend {
namespace {

void add_scripts_in(const std::filesystem::path& folder, std::vector<std::string>& paths) {
    constexpr int most_entries = 2000;
    std::error_code failed;
    std::filesystem::recursive_directory_iterator entry{
        folder, std::filesystem::directory_options::skip_permission_denied, failed};
    for (int seen = 0; seen != most_entries && entry != end(entry);
         ++seen, entry.increment(failed)) {
        if (entry->path().filename().string().starts_with('.')) {
            entry.disable_recursion_pending();
        } else if (entry->path().extension() == ".lua" && entry->is_regular_file(failed)) {
            paths.push_back(entry->path().string());
        }
    }
}

}  // namespace

FileWatch::FileWatch(const std::string& script, const ScriptSources& sources)
    : script_{script}, folder_{platform::resolved(script).parent_path()} {
    tried_ = last_ = read(sources);
}

// A file that is missing reads as empty.
FileWatch::Reading FileWatch::read(const ScriptSources& sources) const {
    std::vector<std::string> paths{script_};
    for (const ScriptFile& file : sources.files) {
        if (std::ranges::count(sources.roots, file.name, &ScriptSources::Root::name) == 0) {
            paths.push_back((folder_ / platform::path_of(file.name)).string());
        }
    }
    if (refused_) {
        add_scripts_in(folder_, paths);
    }
    Reading reading;
    for (const std::string& path : paths) {
        try {
            reading[path] = platform::File::open_to_read(path).read_all();
        } catch (const Error&) {
            reading[path].clear();
        }
    }
    return reading;
}

std::optional<ReloadRequest> FileWatch::poll(const ScriptSources& sources) {
    const auto now = std::chrono::steady_clock::now();
    if (now < due_) {
        return std::nullopt;
    }
    due_ = now + std::chrono::milliseconds{100};
    Reading reading = read(sources);
    steady_readings_ = reading == last_ ? std::min(steady_readings_ + 1, 10) : 0;
    last_ = std::move(reading);
    // An empty file is most likely in the middle of being saved, so it gets longer.
    const bool any_empty =
        std::ranges::any_of(last_, [](const auto& file) { return file.second.empty(); });
    if (last_ == tried_ || steady_readings_ < (any_empty ? 10 : 1) || last_[script_].empty()) {
        return std::nullopt;
    }
    tried_ = last_;
    const std::string name = platform::path_of(script_).filename().string();
    return ReloadRequest{.file = {name, last_[script_]},
                         .path = (folder_ / platform::path_of(name)).generic_string()};
}

// What was tried stays as it was read then, so that a save during the reload is not missed.
void FileWatch::note_result(bool applied, const ScriptSources& sources) {
    refused_ = !applied;
    last_ = read(sources);
    const Reading tried = std::exchange(tried_, last_);
    for (auto& [path, text] : tried_) {
        text = tried.contains(path) ? tried.at(path) : text;
    }
}

}  // namespace takt::frontend
