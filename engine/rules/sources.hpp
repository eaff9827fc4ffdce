#pragma once

#include <takt/archive.hpp>

#include <map>

namespace takt::detail {

/// The scripts that some rules were built from, and what reloads have done to their order. With the
/// program's own models, that is all it takes to build them again.
struct Sources {
    /// A file that is run by itself, not through `require`. Of two that define a name, the later
    /// reload wins.
    struct Root {
        std::string name;
        std::uint64_t reload = 0;

        friend bool operator==(const Root&, const Root&) = default;
    };

    std::vector<ScriptFile> files{};
    std::vector<Root> roots{};  ///< In the order in which they are run.
    bool has_main =
        false;  ///< The first root declares the model. Else all go on top of one in C++.

    std::uint64_t reloads = 0;
    bool keeps_parameters = false;  ///< The last reload gave none of them a new default.
    /// Rules are registered in the order of these. Those not listed follow, from `next_id` on.
    std::map<std::string, std::uint64_t, std::less<>> ids{};
    std::uint64_t next_id = 0;

    static Sources of_model(std::vector<ScriptFile> files) {
        Sources sources{std::move(files)};
        if (!sources.files.empty()) {
            sources.roots.push_back({sources.files.front().name});
            sources.has_main = true;
        }
        return sources;
    }

    friend bool operator==(const Sources&, const Sources&) = default;
};

}  // namespace takt::detail
