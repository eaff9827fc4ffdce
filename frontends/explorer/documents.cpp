#include "explorer/documents.hpp"

#include "input/explaining.hpp"
#include "input/place.hpp"

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>

namespace takt::frontend {

std::string brief(const World& world, ValueView value, std::size_t most) {
    std::string text = value ? spelled_out(world, value) : "";
    if (text.size() > most) {
        while ((static_cast<unsigned char>(text[most]) & 0xC0U) == 0x80 && most != 0) {
            --most;
        }
        text.replace(most, std::string::npos, "\u2026");
    }
    return text;
}

void add_entity(JsonObject& object, const char* key, const World& world, Entity entity) {
    if (entity) {
        object.add_json(
            key, JsonObject{}.add("id", entity).add("label", label_in(world, entity)).text());
    }
}

std::string row_text(Entity entity, ValueView key) {
    return key ? to_string(key) : entity ? to_string(entity) : "resource";
}

void add_rule(JsonObject& object, const Author& author) {
    object.add("rule", author.rule).add("system", author.system).add("stage", author.stage);
    if (author.line != 0) {
        object.add_json("source",
                        JsonObject{}.add("file", author.file).add("line", author.line).text());
    }
}

void add_cause(JsonObject& object, const World& world, const Cause& cause) {
    if (cause.value) {
        object.add("cause", brief(world, cause.value)).add("cause_kind", word_for(cause.kind));
    }
}

JsonObject write_item(const World& world, const Write& write) {
    JsonObject item;
    item.add("tick", write.tick);
    write.before ? item.add("before", brief(world, write.before)) : item;
    write.after ? item.add("after", brief(world, write.after)) : item;
    add_entity(item, "actor", world, write.actor);
    add_cause(item, world, write.cause);
    add_rule(item, write);
    return item;
}

std::vector<std::string> words_of(const std::string& search) {
    std::vector<std::string> words;
    boost::split(words, ascii_lower(search), boost::is_any_of(" "));
    std::erase(words, "");
    return words;
}

bool has_every_word(const std::string& text, const std::vector<std::string>& words) {
    const std::string lower = ascii_lower(text);
    return std::ranges::all_of(
        words, [&](const std::string& word) { return lower.find(word) != std::string::npos; });
}

Type type_called(const World& world, std::string_view name) {
    for (const Role role : {Role::component, Role::resource, Role::table}) {
        for (const Type& type : world.types(role)) {
            if (type.name() == name) {
                return type;
            }
        }
    }
    return {};
}

}  // namespace takt::frontend
