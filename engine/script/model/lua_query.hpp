#pragma once

#include "script/script.hpp"

#include <takt/detail/rule.hpp>

namespace takt::detail {

/// The body of a script's `each` or agent. For speed, each component has one Lua table for a whole
/// page of entities: it is filled in before each call, and read back after it.
struct LuaQuery {
    std::shared_ptr<Script> script;
    int function;
    std::size_t taken;  ///< The rule's further columns only narrow the query.
    bool takes_entity;  ///< And perhaps the context.

    static void run(const void* callable, Batch& batch, Context& context);
};

}  // namespace takt::detail
