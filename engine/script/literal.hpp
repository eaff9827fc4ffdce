#pragma once

#include "script/lua.hpp"

#include <vector>

namespace takt::detail {

/// An argument of a declaration, copied out of Lua. Asking for the wrong form throws `Error`.
struct Literal {
    enum class Form : std::uint8_t { nil, boolean, integer, number, text, table, function };

    Form form = Form::nil;
    std::string text{};  ///< Also of a boolean or a number, exactly.
    int function = 0;
    int parameters = 0;  ///< Of a function. INT_MAX if it takes `...`.
    std::vector<Literal> items{};
    std::vector<std::string> keys{};  ///< Sorted, one for each item. A list has none.

    /// Keeps each function in it.
    static Literal read(Lua lua, int at);

    explicit operator bool() const { return form != Form::nil; }

    /// Nil if there is no such item.
    const Literal& operator[](std::size_t position) const;
    const Literal& operator[](std::string_view key) const;

    [[nodiscard]] const std::string& as_text() const { return as(Form::text).text; }
    [[nodiscard]] std::int64_t as_integer() const { return std::stoll(as(Form::integer).text); }
    [[nodiscard]] bool is_true() const { return *this && as(Form::boolean).text == "true"; }
    [[nodiscard]] int as_function() const { return as(Form::function).function; }

    /// Those of a list, of a lone string, or of nil.
    [[nodiscard]] std::vector<std::string> as_texts() const;

    /// Refuses anything but nil, or a table whose keys are among these.
    void allow_only(const std::vector<std::string>& known) const;

    [[nodiscard]] const Literal& as(Form wanted) const;
};

/// One call of a function of `takt`, as the script made it while loading.
struct Declaration {
    std::string kind;
    SourceLocation where;
    Literal arguments;
    std::size_t root = 0;  ///< The position of the root that was being run.
};

}  // namespace takt::detail
