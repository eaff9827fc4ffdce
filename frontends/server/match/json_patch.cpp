#include "server/match/json_patch.hpp"

#include "server/match/exact_numbers.hpp"

#include <takt/json_object.hpp>

#include <algorithm>

namespace takt::frontend {
namespace {

/// Returns the items of a list, or the members of an object.
std::vector<std::string_view> parts_of(std::string_view json) {
    std::vector<std::string_view> parts;
    parts.reserve(16);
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
        letter == '~' ? path += "~0" : letter == '/' ? path += "~1" : path += letter;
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

// Both objects nearly always have the same keys in the same order, which needs no search.
void JsonPatch::compare_objects(const std::string& path, std::string_view before,
                                std::string_view after) {
    std::vector<std::string_view> old = parts_of(before);
    std::size_t next = 0;
    const auto key_of = [](std::string_view member) {
        return member.substr(0, length_of_string(member));
    };
    for (const std::string_view member : parts_of(after)) {
        const std::string_view key = key_of(member);
        const auto found =
            std::find_if(old.begin() + static_cast<std::ptrdiff_t>(next), old.end(),
                         [&](std::string_view each) { return each.starts_with(key); });
        if (found == old.end()) {
            compare(path_to_member(path, key), "", member.substr(key.size() + 1));
            continue;
        }
        std::iter_swap(found, old.begin() + static_cast<std::ptrdiff_t>(next));
        if (const std::string_view same_key = old[next++]; same_key != member) {
            compare(path_to_member(path, key), same_key.substr(key.size() + 1),
                    member.substr(key.size() + 1));
        }
    }
    for (; next != old.size(); ++next) {
        add_operation("remove", path_to_member(path, key_of(old[next])), {});
    }
}

void JsonPatch::add_operation(std::string_view name, const std::string& path,
                              std::string_view value) {
    operations_.append(operations_.empty() ? R"({"op":")" : R"(,{"op":")").append(name);
    operations_.append(R"(","path":")").append(path).append(value.empty() ? "\"" : R"(","value":)");
    operations_.append(value) += '}';
}

}  // namespace takt::frontend
