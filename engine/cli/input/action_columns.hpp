#pragma once

#include "cli/input/row_source.hpp"

#include <takt/model.hpp>

namespace takt::detail {

/// How the user has said that an input file is to be read.
struct InputLayout {
    std::vector<std::pair<std::string, std::string>> mapping;  ///< From field to column.
    std::optional<std::string> batch_by;
    std::optional<DecimalMark> decimal_mark;
    bool skips_bad_rows = false;
};

/// The columns that a model's actions are read from. Numbers here are positions in `wanted`.
struct ActionColumns {
    /// Throws `Error` if the layout names a field that no action has.
    ActionColumns(const Model& model, const InputLayout& layout);

    struct Action {
        Type type;
        std::vector<std::size_t> fields;
    };

    static constexpr std::size_t tick = 0;
    static constexpr std::size_t actor = 1;
    static constexpr std::size_t action = 2;

    std::vector<WantedColumn> wanted;
    std::vector<Action> actions;
    std::optional<std::size_t> batch;
};

}  // namespace takt::detail
