#pragma once

// Parses values of any type from JSON and from text. Link `takt::input`.

#include <takt/reader.hpp>

namespace takt {

/// What separates a number's whole part from its fraction in a file.
enum class DecimalMark : std::uint8_t { point, comma };

/// Parses the format that `to_json` writes. Exact numbers keep every digit. An entity is looked up
/// in `world` by name or id. Throws `Error`, naming the part that is wrong.
///
///     sim.submit(ann, takt::from_json(pay, R"({"to":"bob","amount":7})", &sim.world()));
Value from_json(const Type& type, std::string_view json, const Reader* world = nullptr);

/// Parses a value as a person would type it, with a decimal point. A list needs no brackets, as in
/// `1,2,3`. Any other compound value must be JSON.
Value from_text(const Type& type, std::string_view text, const Reader* world = nullptr);

}  // namespace takt
