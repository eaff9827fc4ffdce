#pragma once

#include "experiment/flat_fields.hpp"

#include <takt/json_object.hpp>

namespace takt::frontend {

/// Gives each spot of a map a number or a category, from a field of the entities there.
class Colouring {
public:
    /// `path` is "Type.field", or "components" for which ones an entity has. For any other text,
    /// this picks the first field that the entities on `map` differ in.
    Colouring(const World& world, const std::string& path, const Type& map);

    /// Spots are added in order, but one may be added to again. It then has the mean of its
    /// numbers, or its first category.
    void add(std::size_t spot, Entity entity);

    [[nodiscard]] JsonObject document() const;

private:
    struct Choice {
        std::string path;
        Type type{};  ///< Empty for "components".
        FlatField field{};
    };

    [[nodiscard]] ValueView value_of(const Choice& choice, Entity entity) const;
    [[nodiscard]] std::string text_of(const Choice& choice, Entity entity) const;

    const World& world_;
    std::vector<Type> components_;
    std::vector<Choice> choices_;
    Choice chosen_;
    bool is_numeric_ = false;
    std::vector<std::pair<double, double>> sums_;  ///< The total and the count for each spot.
    std::vector<std::string> texts_;
};

}  // namespace takt::frontend
