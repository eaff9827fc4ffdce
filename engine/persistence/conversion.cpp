// Converts values from a stored type to the current type. Whether a conversion loses data is
// decided from the types, not the values, so that one save does not load while the next fails.

#include "base/types/children.hpp"
#include "persistence/catalog.hpp"

#include <algorithm>

namespace takt::detail {
namespace {

bool is_signed(Kind kind) {
    return kind <= Kind::i64;
}

bool is_wider(const TypeInfo& old, const TypeInfo& now) {
    if (is_integer(old.kind) && is_integer(now.kind)) {
        return now.size > old.size && (is_signed(now.kind) || !is_signed(old.kind));
    }
    return (old.kind == Kind::f32 && now.kind == Kind::f64) ||
           (old.kind == Kind::decimal && now.kind == Kind::decimal && now.places > old.places);
}

void widen(ValueView old, ValueRef now) {
    const Kind kind = info_of(old).kind;
    if (kind == Kind::f32) {
        now.as<double>() = old.as<float>();
    } else if (kind == Kind::decimal) {
        now.parse(to_string(old));
    } else {
        store_units(info_of(now).kind, now.data(), load_units(kind, old.data()));
    }
}

}  // namespace

const TypeHistory& Catalog::history_of(const TypeInfo& type) const {
    static const TypeHistory none{};
    for (const TypeHistory& history : plan_->settings.persistence.types) {
        if (info_of(history.type) == type) {
            return history;
        }
    }
    return none;
}

bool Catalog::is_named(const TypeInfo& type, const std::string& name) const {
    return type.name == name || std::ranges::count(history_of(type).former_names, name) != 0;
}

/// Returns the member of `type` that has, or once had, the name of `stored`. If a new member has
/// reused that name, the rename applies only when the saved type lacks the renamed member's name.
const Member* Catalog::counterpart(const TypeInfo& old, const TypeInfo& type,
                                   const Member& stored) const {
    auto found = std::ranges::find(type.members, stored.name, &Member::name);
    const auto& renamed = history_of(type).renamed;
    if (const auto name = renamed.find(stored.name);
        name != renamed.end() &&
        (found == type.members.end() ||
         std::ranges::count(old.members, name->second, &Member::name) == 0)) {
        found = std::ranges::find(type.members, name->second, &Member::name);
    }
    if (found == type.members.end() && type.kind == Kind::variant) {
        found = std::ranges::find_if(
            type.members, [&](const Member& each) { return is_named(*each.type, stored.name); });
    }
    return found == type.members.end() ? nullptr : &*found;
}

const Member* Catalog::successor(const TypeInfo& old, const TypeInfo& record,
                                 const Member& stored) const {
    const Member* field = counterpart(old, record, stored);
    return field != nullptr && carries_over(record, stored.name, *stored.type, *field->type)
               ? field
               : nullptr;
}

bool Catalog::carries_over(const TypeInfo& whole, std::string_view part, const TypeInfo& old,
                           const TypeInfo& now) const {
    const auto& converted = history_of(whole).converted;
    const auto by_hand = converted.find(part);
    return (by_hand == converted.end() || !by_hand->second || old.name == now.name) &&
           conversion_problem(old, now).empty();
}

std::string Catalog::conversion_problem(const TypeInfo& old, const TypeInfo& now) const {
    if (old.shape_hash == now.shape_hash || is_wider(old, now)) {
        return {};
    }
    if (now.kind == Kind::optional && old.kind != Kind::optional && old.kind != Kind::table) {
        return conversion_problem(old, *now.element);
    }
    const bool is_named_kind =
        now.kind == Kind::record || now.kind == Kind::enumeration || now.kind == Kind::table;
    if (old.kind != now.kind || now.kind <= Kind::string || old.length != now.length ||
        (is_named_kind && !is_named(now, old.name))) {
        return " was stored as " + old.name + ", and is now " + now.name;
    }
    if (now.kind == Kind::record || now.kind == Kind::enumeration || now.kind == Kind::variant) {
        return conversion_problem_in_members(old, now);
    }
    for (const auto& [part, name] :
         {std::pair{&TypeInfo::key, "key"}, {&TypeInfo::element, "value"}}) {
        if (now.*part == nullptr || history_of(now).converted.contains(name)) {
            continue;
        }
        if (const std::string problem = conversion_problem(*(old.*part), *(now.*part));
            !problem.empty()) {
            return (now.kind == Kind::optional ? "" : std::string{'['} + name + ']') + problem;
        }
    }
    return {};
}

std::string Catalog::conversion_problem_in_members(const TypeInfo& old, const TypeInfo& now) const {
    std::vector<const Member*> taken;
    for (const Member& stored : old.members) {
        const Member* member = counterpart(old, now, stored);
        std::string problem = member == nullptr ? " was stored, and no longer exists" : "";
        if (member != nullptr && stored.type != nullptr) {
            problem = conversion_problem(*stored.type, *member->type);
        }
        if (!problem.empty() && !history_of(now).converted.contains(stored.name)) {
            return '.' + stored.name + problem;
        }
        if (problem.empty() && now.kind == Kind::record && std::ranges::count(taken, member) != 0) {
            return '.' + member->name + " would be filled from two stored fields";
        }
        taken.push_back(problem.empty() ? member : nullptr);
    }
    return {};
}

void Catalog::convert(ValueView old, ValueRef now) const {
    const TypeInfo& from = info_of(old);
    const TypeInfo& to = info_of(now);
    if (from == to) {
        now.assign(old);
    } else if (to.kind == Kind::optional && from.kind != Kind::optional) {
        now.resize(1);
        convert(old, now.at(0));
    } else if (to.kind == Kind::record) {
        convert_record(old, now);
    } else if (to.kind == Kind::enumeration) {
        convert_enumerator(old, now);
    } else if (to.kind == Kind::variant) {
        convert(old.at(0),
                now.select(counterpart(from, to, alternative_of(from, old.data()))->name));
    } else if (to.kind == Kind::map) {
        now.resize(0);
        for (std::size_t i = 0; i != old.size(); ++i) {
            Value key{type_from(*to.key)};
            convert(old.key_at(i), key.edit());
            convert(old.at(i), now.emplace(key));
        }
        if (now.size() != old.size()) {
            throw Error{"two keys of a " + from.name + " become one in " + to.name};
        }
    } else if (has_children(to.kind)) {
        if (to.kind != Kind::array) {
            now.resize(0);
            now.resize(old.size());
        }
        for (std::size_t i = 0; i != old.size(); ++i) {
            convert(old.at(i), now.at(i));
        }
    } else {
        widen(old, now);
    }
}

void Catalog::convert_record(ValueView old, ValueRef now) const {
    const std::vector<Member>& fields = info_of(old).members;
    std::vector<std::size_t> left_over;
    for (std::size_t i = 0; i != fields.size(); ++i) {
        if (const Member* field = successor(info_of(old), info_of(now), fields[i])) {
            convert(old.at(i), now[field->name]);
        } else {
            left_over.push_back(i);
        }
    }
    for (const std::size_t i : left_over) {
        if (const auto& by_hand = history_of(info_of(now)).converted.at(fields[i].name)) {
            by_hand(old.at(i), now);
        }
    }
}

// A value without a name, such as a combination of flags, keeps its meaning only if no enumerator
// has changed its number.
void Catalog::convert_enumerator(ValueView old, ValueRef now) const {
    const TypeInfo& from = info_of(old);
    const TypeInfo& to = info_of(now);
    const auto kind_of = [](const TypeInfo& type) {
        return type.element->kind == Kind::boolean ? Kind::u8 : type.element->kind;
    };
    const Int128 number = load_units(kind_of(from), old.data());
    const auto named =
        std::ranges::find(from.members, static_cast<std::int64_t>(number), &Member::value);
    if (named != from.members.end()) {
        std::memcpy(now.data(), &counterpart(from, to, *named)->value, to.size);
        return;
    }
    const bool none_moved = std::ranges::all_of(from.members, [&](const Member& each) {
        return counterpart(from, to, each)->value == each.value;
    });
    if (!none_moved || to.element->kind == Kind::boolean ||
        !store_units(kind_of(to), now.data(), number)) {
        throw Error{from.name + " was stored with the value " + to_string(old) +
                    ", which has no name to find it by: convert the field that holds it"};
    }
}

void Catalog::convert_table_part(const TypeInfo& table, std::string_view part, ValueView old,
                                 ValueRef now) const {
    carries_over(table, part, info_of(old), info_of(now))
        ? convert(old, now)
        : history_of(table).converted.find(part)->second(old, now);
}

}  // namespace takt::detail
