#pragma once

#include <string>
#include <string_view>

namespace takt::frontend {

/// Rewrites a chunk that compiles, preserving its line numbers:
///
/// - Each function, loop and `goto` calls the chunk's first argument, which counts steps. A debug
///   hook would count instructions, which is slower and differs between releases of Lua.
/// - `a ^ b` becomes `a ^ true ^ b`, which has the same precedence but calls the metatable of
///   booleans instead of the C library's `pow`.
///
/// Throws `Error` if the chunk uses the name that is reserved for the step counter.
std::string instrumented(std::string_view source, const std::string& file);

/// Removes any byte-order mark, and turns a first line of `#!` into a comment.
std::string without_preamble(std::string_view source);

}  // namespace takt::frontend
