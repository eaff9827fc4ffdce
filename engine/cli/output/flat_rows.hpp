#pragma once

#include "cli/flat_fields.hpp"

#include <takt/world.hpp>

#include <functional>
#include <span>

namespace takt::detail {

/// The rows of one type, laid out flat. Those of a component start with its entity's id and name,
/// which a resource leaves empty.
class FlatRows {
public:
    explicit FlatRows(Type type);

    [[nodiscard]] std::vector<std::string> columns() const;
    [[nodiscard]] const std::vector<FlatField>& fields() const { return fields_; }

    /// Visits the first `most` rows.
    void each(const World& world, const std::function<void(std::span<const ValueView>)>& visit,
              std::size_t most = SIZE_MAX) const;

    [[nodiscard]] std::size_t count(const World& world) const;

private:
    [[nodiscard]] std::vector<const Store*> stores_in(const World& world) const;

    Type type_;
    std::vector<std::string> leading_;
    std::vector<FlatField> fields_;
};

}  // namespace takt::detail
