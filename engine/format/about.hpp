#pragma once

#include "format/value_reader.hpp"
#include "rules/plan.hpp"

namespace takt::detail {

/// The first section of a file: what it is, and the fingerprint of the rules and build that wrote
/// it.
struct About {
    enum class Content : std::uint8_t { save, replay, full_replay };

    Content content = Content::save;
    std::uint64_t first_tick = 0;
    std::string model;
    std::string build;

    /// A digest of how each rule and setting was declared, by its label.
    std::map<std::string, std::uint64_t> rules;

    Sources sources{};

    static About of(const Plan& plan, Content content, std::uint64_t first_tick);
    static About read(ValueReader& in);
    void write(Encoder& out) const;
};

/// `system "move" was added`, and so on, going from `first` to `second`.
std::vector<std::string> rule_differences(const About& first, const About& second);

}  // namespace takt::detail
