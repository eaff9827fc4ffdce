#pragma once

#include <takt/script.hpp>

#include <optional>

namespace takt::frontend {

/// The models that a command can run: the program's own, and any script.
class ModelFinder {
public:
    explicit ModelFinder(ScriptHost host) : host_{std::move(host)} {}

    [[nodiscard]] const std::vector<Model>& built_in() const { return host_.models; }

    /// By its name, or the path of a `.lua` file. Throws `Error` if there is none.
    [[nodiscard]] Model find(const std::string& name) const;

    /// The same, to go on from a file. If that holds reloads, they stay in force, with the named
    /// script reloaded on top if it has changed.
    [[nodiscard]] Model find(const std::string& name,
                             const std::optional<std::string>& saved) const;

    /// The model that made a file, if it can be had. One from a bare schedule is taken for a
    /// program's only model.
    [[nodiscard]] std::optional<Model> maker_of(const Archive& archive) const;

    /// The same, but throws `Error` if the model cannot be had.
    [[nodiscard]] Model require_maker_of(const Archive& archive) const;

private:
    /// One of the program's own, or null.
    [[nodiscard]] const Model* try_find(const std::string& name) const;

    ScriptHost host_;
};

}  // namespace takt::frontend
