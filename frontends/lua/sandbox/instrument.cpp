#include "lua/sandbox/instrument.hpp"

#include <takt/error.hpp>

#include <algorithm>

namespace takt::frontend {
namespace {

constexpr std::string_view counter = "__takt";

bool is_in_word(char letter) {
    return letter == '_' || (letter >= '0' && letter <= '9') || (letter >= 'a' && letter <= 'z') ||
           (letter >= 'A' && letter <= 'Z');
}

/// Returns the length of the `[==[ ... ]==]` at the start of `text`, or 0.
std::size_t long_bracket(std::string_view text) {
    const std::size_t second = text.find_first_not_of('=', 1);
    if (!text.starts_with('[') || second == std::string_view::npos || text[second] != '[') {
        return 0;
    }
    return text.find(']' + std::string(second - 1, '=') + ']') + second + 1;
}

/// Returns the length of the comment, string or word at the start of `text`, or otherwise 1.
std::size_t token_length(std::string_view text) {
    if (text.starts_with("--")) {
        const std::size_t bracket = long_bracket(text.substr(2));
        return bracket != 0 ? bracket + 2 : std::min(text.find_first_of("\r\n"), text.size());
    }
    std::size_t length = 1;
    if (text[0] == '"' || text[0] == '\'') {
        while (text[length] != text[0]) {
            length += text[length] == '\\' ? 2U : 1U;
        }
        return length + 1;
    }
    while (is_in_word(text[0]) && length != text.size() && is_in_word(text[length])) {
        ++length;
    }
    return std::max(length, long_bracket(text));
}

}  // namespace

std::string instrumented(std::string_view source, const std::string& file) {
    const std::string count = ' ' + std::string{counter} + "();";
    std::string out = "local " + std::string{counter} + "=...;";
    bool in_parameters = false;
    while (!source.empty()) {
        const std::string_view token = source.substr(0, token_length(source));
        source.remove_prefix(token.size());
        if (token == counter) {
            throw Error{file + ':' + std::to_string(std::ranges::count(out, '\n') + 1) +
                        ": the name " + std::string{counter} + " is Takt's own: choose another"};
        }
        out.append(token == "goto" ? count : "").append(token).append(token == "^" ? "true^" : "");
        if (token == "do" || token == "repeat" || (token == ")" && in_parameters)) {
            out += count;
        }
        in_parameters = token == "function" || (in_parameters && token != ")");
    }
    return out;
}

std::string without_preamble(std::string_view source) {
    if (source.starts_with("\xEF\xBB\xBF")) {
        source.remove_prefix(3);
    }
    return (source.starts_with('#') ? "--" : "") + std::string{source};
}

}  // namespace takt::frontend
