#include "server/match/json_patch.hpp"

#include "server/match/exact_numbers.hpp"

#include <takt/json_object.hpp>

#include <map>

namespace takt::frontend {
namespace {

/// Returns the items of a list, or the members of an object.
std::vector<std::string_view> parts_of(std::string_view json) {
    std::vector<std::string_view> parts;
    std::size_t start = 1;
    int depth = 0;
    for (std::size_t at = 1; at < json.size();) {
        const char letter = json[at];
        if (depth == 0 && at != start && (letter == ',' || at + 1 == json.size())) {
            parts.push_back(json.substr(start, at - start));
            start = at + 1;
        }
        depth += letter == '[' || letter == '{' ? 1 : letter == ']' || letter == '}' ? -1 : 0;
        at += letter == '"' ? length_of_string(json.substr(at)) : 1;
    }
    return parts;
}

std::string path_to_member(std::string path, std::string_view quoted_key) {
    path += '/';
    for (const char letter : quoted_key.substr(1, quoted_key.size() - 2)) {
        path += letter == '~' ? "~0" : letter == '/' ? "~1" : std::string{letter};
    }
    return path;
}

}  // namespace

void JsonPatch::add_change(std::string_view pointer, std::string_view before,
                           std::string_view after) {
    std::string quoted;
    JsonObject::append_string(quoted, pointer);
    compare(quoted.substr(1, quoted.size() - 2), before, after);
}

void JsonPatch::compare(const std::string& path, std::string_view before, std::string_view after) {
    if (before == after) {
        return;
    }
    if (before.empty() || after.empty()) {
        return add_operation(before.empty() ? "add" : "remove", path, after);
    }
    const std::size_t start = operations_.size();
    if (before[0] == after[0] && (after[0] == '[' || after[0] == '{')) {
        after[0] == '[' ? compare_lists(path, before, after) : compare_objects(path, before, after);
        constexpr std::size_t size_of_an_operation = 36;
        if (path.empty() ||
            operations_.size() - start <= size_of_an_operation + path.size() + after.size()) {
            return;
        }
    }
    operations_.resize(start);
    add_operation("replace", path, after);
}

// Items that both lists end with are left alone, so one that is added or removed costs one
// operation.
void JsonPatch::compare_lists(const std::string& path, std::string_view before,
                              std::string_view after) {
    std::vector<std::string_view> old = parts_of(before);
    std::vector<std::string_view> now = parts_of(after);
    while (!old.empty() && !now.empty() && old.back() == now.back()) {
        old.pop_back();
        now.pop_back();
    }
    for (std::size_t i = 0; i != std::max(old.size(), now.size()); ++i) {
        const std::string_view old_item = i < old.size() ? old[i] : "";
        const std::string_view new_item = i < now.size() ? now[i] : "";
        if (old_item != new_item) {
            compare(path + '/' + std::to_string(std::min(i, now.size())), old_item, new_item);
        }
    }
}

void JsonPatch::compare_objects(const std::string& path, std::string_view before,
                                std::string_view after) {
    std::map<std::string_view, std::array<std::string_view, 2>> members;
    for (const std::size_t side : {0U, 1U}) {
        for (const std::string_view member : parts_of(side == 0 ? before : after)) {
            const std::size_t key_length = length_of_string(member);
            members[member.substr(0, key_length)][side] = member.substr(key_length + 1);
        }
    }
    for (const auto& [key, values] : members) {
        if (values[0] != values[1]) {
            compare(path_to_member(path, key), values[0], values[1]);
        }
    }
}

void JsonPatch::add_operation(std::string_view name, const std::string& path,
                              std::string_view value) {
    operations_.append(operations_.empty() ? R"({"op":")" : R"(,{"op":")").append(name);
    operations_.append(R"(","path":")").append(path).append(value.empty() ? "\"" : R"(","value":)");
    operations_.append(value) += '}';
}

}  // namespace takt::frontend
