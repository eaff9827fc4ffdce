// The words for a value of a game that declares none.

#include "game/plain_words.hpp"

#include <takt/display.hpp>
#include <takt/text.hpp>

namespace takt::detail {
namespace {

/// Turns "takt.RentDue" into "Rent due", and "to_act" into "to act".
std::string spaced(std::string_view name) {
    name.remove_prefix(name.rfind('.') + 1);
    const auto is_upper = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
    std::string words;
    for (std::size_t i = 0; i != name.size(); ++i) {
        const bool starts_word = i != 0 && is_upper(name[i]) && !is_upper(name[i - 1]);
        words += starts_word ? ' ' + ascii_lower(name.substr(i, 1))
                             : std::string{name[i] == '_' ? ' ' : name[i]};
    }
    return words;
}

std::string part_in_words(const Reader& world, ValueView value, const Omits& omits) {
    constexpr std::size_t most_items = 20;
    const Kind kind = value.kind();
    if (kind == Kind::entity) {
        const std::string_view name = world.name_of(value.as<Entity>());
        return name.empty() ? to_string(value) : std::string{name};
    }
    if (kind == Kind::boolean) {
        return value.as<bool>() ? "yes" : "no";
    }
    if (!has_children(kind)) {
        return kind == Kind::enumeration ? spaced(to_string(value)) : to_string(value);
    }
    std::vector<std::string> parts;
    for (std::size_t i = 0; i != std::min(value.size(), most_items); ++i) {
        const ValueView part = value.at(i);
        const bool is_left_out =
            kind == Kind::record && omits && omits(value, info_of(value).members[i]);
        const std::string words = is_left_out ? "" : part_in_words(world, part, omits);
        if (kind != Kind::record || !words.empty()) {
            parts.push_back((kind == Kind::record ? spaced(value.name_at(i)) + ' '
                             : kind == Kind::map  ? part_in_words(world, value.key_at(i), {}) + ": "
                                                  : "") +
                            (part.kind() == Kind::record ? '(' + words + ')' : words));
        }
    }
    return join(parts, kind == Kind::record ? ", " : " ") + (value.size() > most_items ? " …" : "");
}

}  // namespace

std::string words_without(const Reader& world, ValueView value, const Omits& omits) {
    const std::string parts = part_in_words(world, value, omits);
    return value.kind() != Kind::record
               ? parts
               : spaced(value.type().name()) + (parts.empty() ? "" : " (" + parts + ')');
}

}  // namespace takt::detail

std::string takt::display::in_words(const Reader& world, ValueView value) {
    return detail::words_without(world, value, {});
}
