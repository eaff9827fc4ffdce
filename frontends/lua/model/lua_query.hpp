#pragma once

#include "lua/script.hpp"

namespace takt::frontend {

/// The body of a script's `each` or agent. For speed, each component has one Lua table for a whole
/// page of entities: it is filled in before each call, and read back after it.
struct LuaQuery {
    /// A field of a component.
    struct Part {
        std::string name;
        Type type;
        Kind kind;
        std::size_t offset;
    };

    /// A component that the function takes.
    struct Column {
        Column(Type component, bool is_rewritten);

        Type type;
        bool rewrites;
        std::vector<Part> fields;
    };

    std::shared_ptr<Script> script;
    int function;
    std::vector<Column> columns{};
    bool takes_entity = false;  ///< It takes the entity, and perhaps the context.
    bool is_agent = false;
    std::optional<std::vector<Type>> actions{};  ///< If unset, an agent may return any action.

    void operator()(Context& context, QueryBatch& batch) const;
};

}  // namespace takt::frontend
