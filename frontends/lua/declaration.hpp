#pragma once

#include "input/untyped_value.hpp"
#include "lua/lua.hpp"

#include <vector>

namespace takt::frontend {

/// Copies an argument of a declaration out of Lua, and registers each function in it with the VM.
/// The keys of a table are sorted, and an exact decimal has the form `cell`.
UntypedValue read_argument(Lua lua, int at);

/// Throws `Error` unless `options` is nil, or a table whose keys are all in `known`.
void allow_options(const UntypedValue& options, const std::vector<std::string>& known);

/// The kind of a declaration that a library offers, such as `turns.sealed`.
inline constexpr const char* library_rule_kind = "library rule";

/// A record of one call to a `takt.*` function that the script made while loading.
struct Declaration {
    std::string kind;
    SourceLocation where;
    UntypedValue arguments;
    std::size_t root = 0;  ///< The index of the root file that was being run.
};

}  // namespace takt::frontend
