#pragma once

#include "experiment/flat_fields.hpp"

#include <takt/world.hpp>

namespace takt::frontend {

/// One row of a type, or with no `value`, one entity.
struct FoundRow {
    Entity entity;
    ValueView key{};
    ValueView value{};

    [[nodiscard]] ValueView operator[](const FlatField& field) const {
        return field.within(field.in_key ? key : value);
    }
};

/// A search such as `ann Purse coins>=5 Mood.kind=calm`. A word is a component, or else part of a
/// name, an id or a key. A comparison is of any component's field, or of the listed type's.
class RowFilter {
public:
    /// `listed` is empty for a list of entities. Throws `Error` for an unknown field.
    RowFilter(const World& world, const Type& listed, const std::string& search);

    [[nodiscard]] bool accepts(const FoundRow& row) const;

private:
    struct Condition {
        std::vector<std::pair<Type, FlatField>> fields;  ///< Any one of them may satisfy it.
        std::string comparison;
        std::string text;
        double number;
    };

    void add_condition(const std::string& word, std::size_t at);
    [[nodiscard]] bool holds(const Condition& condition, ValueView value) const;

    const World& world_;
    Type listed_;
    std::vector<Type> components_;
    std::vector<Condition> conditions_;
    std::vector<std::string> words_;
};

}  // namespace takt::frontend
