#pragma once

#include <takt/value.hpp>

namespace takt::detail {

/// One column of a type whose rows are laid out flat. A struct within it gives one for each field.
struct FlatField {
    std::string name;  ///< Such as "home.x".
    Type type;
    bool in_key = false;  ///< Of a table.
    std::vector<std::size_t> path{};

    /// Within a row, or a table's key. `View` is `ValueView` or `ValueRef`.
    template <class View>
    [[nodiscard]] View within(View whole) const {
        for (const std::size_t field : path) {
            whole = whole.at(field);
        }
        return whole;
    }
};

/// A table's key comes first. A name that is `taken`, or used twice, gets its type's name in front.
std::vector<FlatField> flat_fields(const Type& type, std::vector<std::string> taken = {});

}  // namespace takt::detail
