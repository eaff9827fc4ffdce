#pragma once

#include "persistence/value_reader.hpp"
#include "rules/plan.hpp"

namespace takt::detail {

/// The first section of a file: the kind of file, and fingerprints of the rules and the build that
/// wrote it.
struct FileHeader {
    enum class Content : std::uint8_t { save, replay, full_replay };

    Content content = Content::save;
    std::uint64_t first_tick = 0;
    std::string model;
    std::string build;

    /// A digest of how each rule and setting was declared, by its label.
    std::map<std::string, std::uint64_t> rules;

    ScriptSources sources{};

    static FileHeader of(const Plan& plan, Content content, std::uint64_t first_tick);
    static FileHeader read(ValueReader& in);
    void write(Encoder& out) const;
};

/// Lists the changes from `first` to `second`, such as `system "move" was added`.
std::vector<std::string> rule_differences(const FileHeader& first, const FileHeader& second);

}  // namespace takt::detail
