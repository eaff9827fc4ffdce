#pragma once

#include <string>
#include <string_view>

namespace takt::frontend {

/// The name of the upvalue through which every function of a script counts its steps.
inline constexpr std::string_view step_counter = "__takt";

/// Rewrites a chunk that compiles, preserving its line numbers. The new chunk takes a function that
/// refills the step counter, and returns the old chunk as a function whose first upvalue is that
/// counter.
///
/// - Each function, loop and `goto` decrements the counter. A debug hook would count instructions,
///   which is slower and differs between releases of Lua.
/// - `a ^ b` becomes `a ^ true ^ b`, which has the same precedence but calls the metatable of
///   booleans instead of the C library's `pow`.
/// - With `exact_decimals`, `a == b` becomes `a | true == true | b`, so that the same metatable can
///   make a decimal equal to a number.
///
/// Throws `Error` if the chunk uses a name that is reserved for the step counter.
std::string instrumented(std::string_view source, const std::string& file, bool exact_decimals);

/// Returns whether a chunk that compiles has this name outside its comments and strings.
bool mentions(std::string_view source, std::string_view name);

/// Removes any byte-order mark, and turns a first line of `#!` into a comment.
std::string without_preamble(std::string_view source);

}  // namespace takt::frontend
