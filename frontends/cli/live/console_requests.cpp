#include "cli/live/console_requests.hpp"

#include "input/json_parser.hpp"
#include "input/unicode.hpp"

#include <takt/json_object.hpp>
#include <takt/platform.hpp>

#include <filesystem>
#include <map>

namespace takt::frontend {
namespace {

/// Takes a word, or several in double quotes, off the front.
std::string take_word(std::string_view& rest) {
    const bool quoted = rest.starts_with('"');
    const std::size_t end = std::min(rest.find(quoted ? '"' : ' ', 1), rest.size());
    std::string word{rest.substr(quoted ? 1 : 0, quoted ? end - 1 : end)};
    rest = trimmed(rest.substr(std::min(end + 1, rest.size())));
    return word;
}

/// `NAME=VALUE...` or a JSON object.
std::string fields_in(std::string_view rest) {
    if (rest.starts_with('{')) {
        parse_json(rest);
        return std::string{rest};
    }
    JsonObject fields;
    while (!rest.empty()) {
        const std::size_t equals = rest.find('=');
        if (equals >= rest.find(' ')) {
            throw Error{"expected FIELD=VALUE, but got " + in_quotes(take_word(rest))};
        }
        const std::string name{rest.substr(0, equals)};
        rest.remove_prefix(equals + 1);
        fields.add(name, take_word(rest));
    }
    return fields.text();
}

}  // namespace

const char* const console_help = R"(reload FILE                        load a script into the run
lua SOURCE                         the same, from the rest of the line
systems                            list the systems
status                             show the tick, the hash and the metrics
query [TYPE]                       count the rows of each type, or show those of one
entity NAME                        show an entity, by its name or an id such as #3
submit ACTION [FIELD=VALUE]...     queue an action; its fields may be a JSON object
as ACTOR ACTION [FIELD=VALUE]...   the same with an actor
log                                follow the log
pause, resume, step [N], rewind [N]
stop                               end the run, which then writes its files
quit                               leave the run going
)";

std::string request_for(std::string_view line) {
    if (line.starts_with('{')) {
        return std::string{line};
    }
    std::string_view rest = line;
    const std::string command = take_word(rest);
    JsonObject request;
    request.add("op", command == "lua"      ? "reload"
                      : command == "entity" ? "query"
                      : command == "as"     ? "submit"
                                            : command);
    if (command == "as") {
        request.add("actor", take_word(rest));
    }
    if (command == "as" || command == "submit") {
        request.add("action", take_word(rest));
        return request.add_json("fields", fields_in(rest)).text();
    }
    static const std::map<std::string, std::pair<const char*, bool>> operands{
        {"reload", {"file", true}}, {"lua", {"source", true}},  {"entity", {"entity", true}},
        {"query", {"type", false}}, {"step", {"ticks", false}}, {"rewind", {"ticks", false}}};
    const auto operand = operands.find(command);
    if (operand == operands.end() ? !rest.empty() : rest.empty() && operand->second.second) {
        throw Error{in_quotes(line) + " is not a command: type help"};
    }
    if (!rest.empty()) {
        const std::string value =
            command != "lua" && rest.starts_with('"') ? take_word(rest) : std::string{rest};
        request.add(operand->second.first,
                    command == "reload"
                        ? std::filesystem::absolute(platform::path_of(value)).string()
                        : value);
    }
    return request.text();
}

}  // namespace takt::frontend
