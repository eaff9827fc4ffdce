#pragma once

#include <string>
#include <string_view>

namespace takt::detail {

/// Rewrites a chunk that compiles, keeping every line where it is:
///
/// - Each function, loop and `goto` calls the chunk's first argument, which counts steps. A hook
/// would
///   count instructions, which is slower, and differs between releases of Lua.
/// - `a ^ b` becomes `a ^ true ^ b`, which binds the same, and goes to the metatable of booleans
/// and not
///   to the C library.
///
/// Throws `Error` if it uses the name that holds the counter.
std::string instrumented(std::string_view source, const std::string& file);

/// Without a byte-order mark, and with a first line of `#!` made a comment.
std::string without_preamble(std::string_view source);

}  // namespace takt::detail
