#include "explorer/colouring.hpp"

#include "explorer/documents.hpp"

#include <cmath>
#include <set>

namespace takt::frontend {

Colouring::Colouring(const World& world, const std::string& path, const Type& map)
    : world_{world}, components_{world.types(Role::component)}, choices_{{"components"}} {
    for (const Type& type : components_) {
        for (const FlatField& field : flat_fields(type)) {
            if (!has_children(field.type.kind()) || field.type.kind() == Kind::optional) {
                choices_.push_back({type.name() + '.' + field.name, type, field});
            }
        }
    }
    auto found = std::ranges::find(choices_, path, &Choice::path);
    if (found == choices_.end()) {
        constexpr std::size_t tried = 200;
        const std::vector<Entity> all = world.entities(
            map.kind() == Kind::table && !components_.empty() ? components_[0] : map);
        found = std::ranges::find_if(choices_, [&](const Choice& choice) {
            bool differs = false;
            for (std::size_t i = 0; choice.type != map && !differs && i < all.size();
                 i += all.size() / tried + 1) {
                differs = text_of(choice, all[i]) != text_of(choice, all.back());
            }
            return differs;
        });
    }
    chosen_ = found == choices_.end() ? choices_[0] : *found;
    const Type& kind = chosen_.field.type;
    is_numeric_ =
        kind && is_number(kind.kind() == Kind::optional ? kind.element().kind() : kind.kind());
}

ValueView Colouring::value_of(const Choice& choice, Entity entity) const {
    const ValueView row = world_.try_get(Address::component(choice.type, entity));
    return row ? choice.field.within(row) : row;
}

std::string Colouring::text_of(const Choice& choice, Entity entity) const {
    if (choice.type) {
        return brief(world_, value_of(choice, entity), 40);
    }
    std::vector<std::string> names;
    for (const Type& type : components_) {
        world_.try_get(Address::component(type, entity)) ? names.push_back(type.name()) : void();
    }
    return join(names);
}

void Colouring::add(std::size_t spot, Entity entity) {
    if (!is_numeric_) {
        spot == texts_.size() ? texts_.push_back(text_of(chosen_, entity)) : void();
        return;
    }
    sums_.resize(std::max(sums_.size(), spot + 1));
    if (const double number = number_of(value_of(chosen_, entity)); std::isfinite(number)) {
        sums_[spot] = {sums_[spot].first + number, sums_[spot].second + 1};
    }
}

JsonObject Colouring::document() const {
    constexpr std::size_t most_categories = 8;
    std::vector<std::optional<double>> values;
    for (const auto& [total, count] : sums_) {
        values.push_back(count == 0 ? std::nullopt : std::optional{total / count});
    }
    // All of an enumeration's names are listed, so that each keeps its colour from tick to tick.
    std::set<std::string> distinct{texts_.begin(), texts_.end()};
    if (chosen_.type && chosen_.field.type.kind() == Kind::enumeration) {
        std::ranges::copy(names_of(chosen_.field.type.fields()),
                          std::inserter(distinct, distinct.end()));
    }
    distinct.erase("");
    std::vector<std::string> categories{distinct.begin(), distinct.end()};
    categories.resize(std::min(categories.size(), most_categories));
    for (const std::string& text : texts_) {
        const auto found = std::ranges::find(categories, text);
        values.push_back(found == categories.end()
                             ? std::nullopt
                             : std::optional{static_cast<double>(found - categories.begin())});
    }
    std::vector<std::string> paths;
    std::ranges::transform(choices_, std::back_inserter(paths), &Choice::path);
    JsonObject object;
    object.add("path", chosen_.path).add("choices", paths).add("values", values);
    return is_numeric_ ? object : object.add("categories", categories);
}

}  // namespace takt::frontend
