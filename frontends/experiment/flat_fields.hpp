#pragma once

#include <takt/value.hpp>

namespace takt::frontend {

/// One column of a type that is flattened into columns. A nested struct has a column per field.
struct FlatField {
    std::string name;  ///< Such as "home.x".
    Type type;
    bool in_key = false;  ///< The column is part of a table's key.
    std::vector<std::size_t> path{};

    /// Returns this field of a row or of a table's key. `View` is `ValueView` or `ValueRef`.
    template <class View>
    [[nodiscard]] View within(View whole) const {
        for (const std::size_t field : path) {
            whole = whole.at(field);
        }
        return whole;
    }
};

/// Returns the columns of a type, with a table's key first. A column name that is `taken`, or used
/// twice, is prefixed with the type's name.
std::vector<FlatField> flat_fields(const Type& type, std::vector<std::string> taken = {});

}  // namespace takt::frontend
