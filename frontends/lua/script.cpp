#include "lua/script.hpp"

#include <takt/platform.hpp>
#include <takt/text.hpp>

#include <algorithm>

namespace takt::frontend {
namespace {

template <class T>
const T& find_by_name(const std::map<std::string, T, std::less<>>& all, const char* noun,
                      std::string_view name) {
    if (const auto found = all.find(name); found != all.end()) {
        return found->second;
    }
    std::vector<std::string> names;
    names.reserve(all.size());
    for (const auto& [known, unused] : all) {
        names.push_back(known);
    }
    throw Error{std::string{"there is no "} + noun + ' ' + in_quotes(name) + ": " +
                nearest_of(name, names)};
}

}  // namespace

Script::Script(ScriptSources sources, std::filesystem::path folder, std::vector<Library> libraries)
    : sources_{std::move(sources)},
      offered_{std::exchange(sources_.files, {})},
      folder_{std::move(folder)},
      libraries_{std::move(libraries)} {
    spare_.push_back(std::make_unique<Vm>(*this, true));
    offered_.clear();
    folder_.clear();
}

std::string Script::source_of(const std::string& name, std::size_t root) {
    std::vector<ScriptFile>& files = sources_.files;
    if (const auto known = std::ranges::find(files, name, &ScriptFile::name);
        known != files.end()) {
        return known->text;
    }
    std::string text = find_source(name, root);
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
        throw Error{name + ": the file is UTF-16: save it as UTF-8"};
    }
    return files.emplace_back(ScriptFile{name, std::move(text)}).text;
}

std::string Script::find_source(const std::string& name, std::size_t root) const {
    if (!folder_.empty() && sources_.roots[root].reload == sources_.reloads &&
        std::ranges::count(sources_.roots, name, &ScriptSources::Root::name) == 0) {
        const std::filesystem::path path =
            platform::resolved((folder_ / platform::path_of(name)).string());
        if (*path.lexically_relative(folder_).begin() == "..") {
            throw Error{in_quotes(name) + " leads outside the model's folder"};
        }
        if (std::filesystem::is_regular_file(path)) {
            return platform::File::open_to_read(path.string()).read_all();
        }
    }
    const auto offered = std::ranges::find(offered_, name, &ScriptFile::name);
    if (offered == offered_.end()) {
        throw Error{(folder_.empty() ? "the script" : "the model's folder") +
                    (" has no file " + in_quotes(name))};
    }
    return offered->text;
}

const Library& Script::library(std::string_view name) const {
    const auto found = std::ranges::find(libraries_, name, &Library::name);
    if (found == libraries_.end()) {
        throw Error{"there is no library " + in_quotes(name) + ": " +
                    nearest_of(name, names_of(libraries_))};
    }
    return *found;
}

const Type& Script::type(std::string_view name) const {
    return find_by_name(types, "type", name);
}

const DerivedView& Script::view(std::string_view name) const {
    return find_by_name(views, "view", name);
}

Script::BorrowedVm::BorrowedVm(Script& from) : script{from} {
    std::unique_lock lock{script.mutex_};
    if (script.spare_.empty()) {
        script.spare_.reserve(++script.states_);
        lock.unlock();
        vm = std::make_unique<Vm>(script, false);
    } else {
        vm = std::move(script.spare_.back());
        script.spare_.pop_back();
    }
}

Script::BorrowedVm::~BorrowedVm() {
    const std::lock_guard lock{script.mutex_};
    script.spare_.push_back(std::move(vm));
}

}  // namespace takt::frontend
