#include "explorer/row_filter.hpp"

#include "explorer/documents.hpp"
#include "input/place.hpp"

#include <boost/algorithm/string/replace.hpp>

#include <charconv>
#include <cmath>

namespace takt::frontend {
namespace {

/// Turns "coins > 5" into one word.
std::string without_spaces_at_signs(std::string search) {
    for (const std::string sign : {"<", ">", "=", "!"}) {
        boost::replace_all(search, ' ' + sign, sign);
        boost::replace_all(search, sign + ' ', sign);
    }
    return search;
}

}  // namespace

RowFilter::RowFilter(const World& world, const Type& listed, const std::string& search)
    : world_{world}, listed_{listed} {
    const std::vector<Type> components = world.types(Role::component);
    for (const std::string& word : words_of(without_spaces_at_signs(search))) {
        const auto component = std::ranges::find(
            components, word, [](const Type& type) { return ascii_lower(type.name()); });
        if (const std::size_t at = word.find_first_of("<>=!"); at != std::string::npos && at != 0) {
            add_condition(word, at);
        } else if (component != components.end() && !world.find(search)) {
            components_.push_back(*component);
        } else {
            words_.push_back(word);
        }
    }
}

void RowFilter::add_condition(const std::string& word, std::size_t at) {
    const std::size_t end = std::min(word.find_first_not_of("<>=!", at), word.size());
    Condition condition{{}, word.substr(at, end - at), word.substr(end), std::nan("")};
    std::from_chars(word.data() + end, word.data() + word.size(), condition.number);
    constexpr std::array known{"=", "==", "!=", "<", "<=", ">", ">="};
    if (std::ranges::count(known, condition.comparison) == 0) {
        throw Error{in_quotes(condition.comparison) +
                    " is no comparison: use =, !=, <, <=, > or >="};
    }
    std::vector<Type> types = world_.types(Role::component);
    if (listed_ && std::ranges::count(types, listed_) == 0) {
        types = {listed_};
    }
    const std::string name = word.substr(0, at);
    std::vector<std::string> names;
    for (const Type& type : types) {
        for (const FlatField& field : flat_fields(type)) {
            names.push_back(type.name() + '.' + field.name);
            if (ascii_lower(names.back()) == name || ascii_lower(field.name) == name) {
                condition.fields.emplace_back(type, field);
            }
        }
    }
    if (condition.fields.empty()) {
        throw Error{"there is no field " + in_quotes(name) + ": " + nearest_of(name, names)};
    }
    conditions_.push_back(std::move(condition));
}

bool RowFilter::holds(const Condition& condition, ValueView value) const {
    const double number = value.kind() == Kind::boolean ? std::nan("") : number_of(value);
    const std::partial_ordering order =
        !std::isnan(number) ? number <=> condition.number
        : value.kind() == Kind::entity && !condition.text.starts_with('#')
            ? ascii_lower(label_in(world_, value.as<Entity>())) <=> condition.text
            : ascii_lower(to_string(value)) <=> condition.text;
    const std::string& sign = condition.comparison;
    return sign == "!="
               ? !std::is_eq(order)
               : (sign.ends_with('=') && std::is_eq(order)) ||
                     (sign[0] == '<' && std::is_lt(order)) || (sign[0] == '>' && std::is_gt(order));
}

bool RowFilter::accepts(const FoundRow& row) const {
    const auto component = [&](const Type& type) {
        return row.entity ? world_.try_get(Address::component(type, row.entity)) : ValueView{};
    };
    const auto is_met = [&](const Condition& condition) {
        return std::ranges::any_of(condition.fields, [&](const auto& each) {
            const FoundRow holder =
                each.first == listed_ ? row : FoundRow{row.entity, {}, component(each.first)};
            return holder.value && holds(condition, holder[each.second]);
        });
    };
    return std::ranges::all_of(
               components_, [&](const Type& type) { return static_cast<bool>(component(type)); }) &&
           std::ranges::all_of(conditions_, is_met) &&
           (words_.empty() || has_every_word(row.key ? brief(world_, row.key)
                                                     : to_string(row.entity) + ' ' +
                                                           std::string{world_.name_of(row.entity)},
                                             words_));
}

}  // namespace takt::frontend
