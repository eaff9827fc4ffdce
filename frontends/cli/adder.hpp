#pragma once

#include "cli/arguments.hpp"
#include "cli/commands.hpp"

#include <CLI/CLI.hpp>

namespace takt::frontend {

using Text = const std::string&;

/// Adds the options of one subcommand.
struct Adder {
    CLI::App& command;

    /// Arguments are converted only once the ranks have joined, so that one rank reports a mistake.
    std::vector<std::function<void()>>& conversions;

    using Take = std::function<void(const std::string&)>;

    [[nodiscard]] Adder subcommand(const char* name, const char* help) const {
        return {*command.add_subcommand(name, help), conversions};
    }

    CLI::Option* once(const char* name, const char* kind, const Take& take,
                      const std::string& help) const {
        return command.add_option_function<std::string>(name, later(take), help)->type_name(kind);
    }

    CLI::Option* each(const char* name, const char* kind, const Take& take,
                      const char* help) const {
        const auto take_all = [note = later(take)](const std::vector<std::string>& texts) {
            std::ranges::for_each(texts, note);
        };
        return command.add_option_function<std::vector<std::string>>(name, take_all, help)
            ->type_name(kind)
            ->allow_extra_args(false);
    }

    [[nodiscard]] Take later(const Take& take) const {
        return [take, &list = conversions](Text text) {
            list.emplace_back([take, text] { take(text); });
        };
    }

    template <class Target>
    CLI::Option* optional(const char* name, const char* kind, Target& value,
                          const std::string& help) const {
        return once(
            name, kind, [&value](const std::string& text) { value = text; }, help);
    }

    /// `Number` is what `value` is assigned from.
    template <class Number = std::uint64_t, class Target>
    CLI::Option* count(const char* name, const char* kind, Target& value, const std::string& help,
                       std::uint64_t most = UINT64_MAX, std::uint64_t least = 0) const {
        const auto take = [=, &value](const std::string& text) {
            value = static_cast<Number>(parse_count(name, text, most, least));
        };
        return once(name, kind, take, help);
    }

    CLI::Option* type_files(const char* name, std::vector<TypeFile>& files,
                            const char* help) const {
        const auto take = [name, &files](const std::string& text) {
            auto [type, path] =
                split_assignment(text, (name + std::string{" TYPE=FILE.csv"}).c_str());
            files.push_back({std::move(type), std::move(path)});
        };
        return each(name, "TYPE=FILE.csv", take, help);
    }

    CLI::Option* settings(std::vector<Setting>& values, const char* help) const {
        const auto take = [&values](Text text) {
            auto [name, value] = split_assignment(text, "--set NAME=VALUE");
            values.push_back({std::move(name), std::move(value)});
        };
        return each("--set", "NAME=VALUE", take, help);
    }

    void required(const char* name, const char* kind, std::string& value, const char* help) const {
        command.add_option(name, value, help)->type_name(kind)->required();
    }

    CLI::Option* socket(std::optional<std::string>& value) const {
        return optional("--socket", "PATH", value,
                        "The bridge's socket (default: " + std::string{default_socket} + ')');
    }

    void threads(unsigned& value) const {
        count<unsigned>("--threads", "N", value, "Most threads to use (default: all cores)", 4096);
    }
};

}  // namespace takt::frontend
