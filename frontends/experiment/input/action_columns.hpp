#pragma once

#include "experiment/input/row_source.hpp"

#include <takt/experiment.hpp>

namespace takt::frontend {

/// The columns that a model's actions are read from. Column numbers here are indices into `wanted`.
struct ActionColumns {
    /// Throws `Error` if the layout names a field that no action has.
    ActionColumns(const Model& model, const InputFile& layout);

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

}  // namespace takt::frontend
