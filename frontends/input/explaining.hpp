// How the command, reports and the explorer say who did what. `world` supplies entities' names.

#pragma once

#include <takt/json_object.hpp>
#include <takt/playback.hpp>

namespace takt {
struct Diagnosis;
}

namespace takt::frontend {

/// Returns "file:line", or "" if there is no line.
std::string source_text(std::string_view file, std::uint32_t line);

/// Returns a value on one line, with entities by name: `Transfer {from: ann, to: bob, amount: 5}`.
std::string spelled_out(const Reader& world, ValueView value);

/// Returns "action", "event", "operation", or "".
const char* word_for(Cause::Kind kind);

/// Returns a field's name and type, and an enumeration's values, for a page to make an input of.
JsonObject field_document(const Field& field);

/// Adds "stage", "step", "system", "rule", "actor" and "source".
void add_author(JsonObject& object, const Author& author);

/// Returns the object that `takt why --json` prints.
JsonObject write_document(const Reader& world, const Write& write);

/// Returns the object that `takt doctor --json` prints.
JsonObject diagnosis_document(const std::string& model, const Diagnosis& diagnosis);

/// Returns what `takt verify --json` prints. `judging` is null unless `--model` is given.
JsonObject verdict_document(const std::string& file, const Comparison& result,
                            const Model* judging);

/// Adds what `takt verify --json` and `takt diff --json` print. `sides` are the keys of a field's
/// two values.
void add_comparison(JsonObject& object, const Comparison& comparison,
                    std::array<const char*, 2> sides);

}  // namespace takt::frontend
