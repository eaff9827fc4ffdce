#include "script/script.hpp"

#include "files/descriptor.hpp"
#include "files/replacement.hpp"
#include "text/words.hpp"

#include <algorithm>

namespace takt::detail {

Script::Script(std::vector<ScriptFile> files, std::optional<std::filesystem::path> folder,
               std::vector<Library> libraries)
    : files_{std::move(files)}, folder_{std::move(folder)}, libraries_{std::move(libraries)} {
    spare_.push_back(std::make_unique<Vm>(*this, true));
    folder_.reset();
}

std::string Script::source_of(const std::string& name) {
    if (const auto known = std::ranges::find(files_, name, &ScriptFile::name);
        known != files_.end()) {
        return known->text;
    }
    if (!folder_) {
        throw Error{"the script has no file " + in_quotes(name)};
    }
    const std::filesystem::path path = resolved(*folder_ / name);
    if (*path.lexically_relative(*folder_).begin() == "..") {
        throw Error{in_quotes(name) + " leads outside the model's folder"};
    }
    if (!std::filesystem::is_regular_file(path)) {
        throw Error{"the model's folder has no file " + in_quotes(name)};
    }
    return files_.emplace_back(ScriptFile{name, Descriptor::open_to_read(path).read_all()}).text;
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
    if (const auto found = types.find(name); found != types.end()) {
        return found->second;
    }
    std::vector<std::string> names;
    for (const auto& [known, unused] : types) {
        names.push_back(known);
    }
    throw Error{"there is no type " + in_quotes(name) + ": " + nearest_of(name, names)};
}

Script::Loan::Loan(Script& from) : script{from} {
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

Script::Loan::~Loan() {
    const std::lock_guard lock{script.mutex_};
    script.spare_.push_back(std::move(vm));
}

}  // namespace takt::detail
