// The parts that the explorer's answers share. Values are sent as text, so they stay exact.

#pragma once

#include "explorer/routes.hpp"

namespace takt::frontend {

/// Returns a value in words, cut short if it is long. An empty value gives "".
std::string brief(const World& world, ValueView value, std::size_t most = 300);

/// Adds `{id, label}` under `key`, unless the entity is null.
void add_entity(JsonObject& object, const char* key, const World& world, Entity entity);

/// Returns a row as `Place` reads it: an id, a key, or "resource".
std::string row_text(Entity entity, ValueView key);

/// Returns who made a write and for what, with the values before and after.
JsonObject write_item(const World& world, const Write& write);

/// Adds "rule", "system", "stage" and "source".
void add_rule(JsonObject& object, const Author& author);

/// Adds "cause" and "cause_kind", if there is a cause.
void add_cause(JsonObject& object, const World& world, const Cause& cause);

/// Returns the words of a search, in lower case.
std::vector<std::string> words_of(const std::string& search);

bool has_every_word(const std::string& text, const std::vector<std::string>& words);

/// Returns the type with rows that has this name in any role, or an empty type.
Type type_called(const World& world, std::string_view name);

}  // namespace takt::frontend
