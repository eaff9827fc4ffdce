#pragma once

#include "experiment/flat_fields.hpp"
#include "input/rows.hpp"

#include <takt/world.hpp>

#include <functional>
#include <span>

namespace takt::frontend {

/// The rows of one type, flattened into columns. A component's rows start with the entity's id and
/// name. For a resource, those two columns are empty.
class FlatRows {
public:
    explicit FlatRows(Type type);

    [[nodiscard]] std::vector<std::string> columns() const;
    [[nodiscard]] const std::vector<FlatField>& fields() const { return fields_; }

    /// Visits the first `most` rows.
    void each(const World& world, const std::function<void(std::span<const ValueView>)>& visit,
              std::size_t most = SIZE_MAX) const;

private:
    Type type_;
    std::vector<std::string> leading_;
    std::vector<FlatField> fields_;
};

}  // namespace takt::frontend
