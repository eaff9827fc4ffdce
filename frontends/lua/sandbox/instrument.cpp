#include "lua/sandbox/instrument.hpp"

#include <takt/error.hpp>

#include <algorithm>

namespace takt::frontend {
namespace {

constexpr std::string_view count_step = " __takt=__takt-1 if __takt<0 then __takt=__takt_()end;";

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

/// Returns the length of the comment, string, word, `==` or `~=` at the start of `text`, or else 1.
std::size_t token_length(std::string_view text) {
    if (text.starts_with("--")) {
        const std::size_t bracket = long_bracket(text.substr(2));
        return bracket != 0 ? bracket + 2 : std::min(text.find_first_of("\r\n"), text.size());
    }
    if (text.starts_with("==") || text.starts_with("~=")) {
        return 2;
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

std::string_view take_token(std::string_view& source) {
    const std::string_view token = source.substr(0, token_length(source));
    source.remove_prefix(token.size());
    return token;
}

/// Returns whether `source` starts with an operand that no decimal can equal, as in `x == nil`.
bool starts_with_no_number(std::string_view source) {
    source.remove_prefix(std::min(source.find_first_not_of(' '), source.size()));
    const std::string_view token = source.empty() ? "" : take_token(source);
    return token == "nil" || token == "true" || token == "false";
}

}  // namespace

std::string instrumented(std::string_view source, const std::string& file, bool exact_decimals) {
    std::string out = "local __takt,__takt_=0,...;return function(...)" + std::string{count_step};
    bool in_parameters = false;
    while (!source.empty()) {
        const std::string_view token = take_token(source);
        if (token == step_counter || token == "__takt_") {
            throw Error{file + ':' + std::to_string(std::ranges::count(out, '\n') + 1) +
                        ": the name " + std::string{token} + " is Takt's own: choose another"};
        }
        if (exact_decimals && (token == "==" || token == "~=") && !starts_with_no_number(source)) {
            out.append("|true").append(token).append("true|");
            continue;
        }
        out.append(token == "goto" ? count_step : "")
            .append(token)
            .append(token == "^" ? "true^" : "");
        if (token == "do" || token == "repeat" || (token == ")" && in_parameters)) {
            out += count_step;
        }
        in_parameters = token == "function" || (in_parameters && token != ")");
    }
    return out + "\nend";
}

bool mentions(std::string_view source, std::string_view name) {
    while (!source.empty()) {
        if (take_token(source) == name) {
            return true;
        }
    }
    return false;
}

std::string without_preamble(std::string_view source) {
    if (source.starts_with("\xEF\xBB\xBF")) {
        source.remove_prefix(3);
    }
    return (source.starts_with('#') ? "--" : "") + std::string{source};
}

}  // namespace takt::frontend
