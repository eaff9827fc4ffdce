#include "persistence/comparison/differences.hpp"

#include "base/types/canonical.hpp"
#include "base/types/children.hpp"
#include "state/own_stores.hpp"

#include <takt/json.hpp>

namespace takt::detail {
namespace {

constexpr std::size_t most_fields = 1000;

ValueView unwrapped(ValueView value) {
    while (value && (info_of(value).kind == Kind::any ||
                     (info_of(value).kind == Kind::optional && value.size() == 1))) {
        value = info_of(value).kind == Kind::any
                    ? ValueView{*static_cast<const Value*>(value.data())}
                    : value.at(0);
    }
    return value;
}

/// Returns the children of a value, each with its path segment, such as `.name` or `[2]`.
std::vector<std::pair<std::string, ValueView>> parts_of(ValueView value) {
    const TypeInfo& type = info_of(value);
    std::vector<std::pair<std::string, ValueView>> parts;
    for (std::size_t i = 0; i != value.size(); ++i) {
        parts.emplace_back(type.kind == Kind::record    ? '.' + type.members[i].name
                           : type.kind == Kind::variant ? '.' + info_of(value.at(0)).name
                           : type.kind == Kind::map     ? '[' + to_json(value.key_at(i)) + ']'
                                                        : '[' + std::to_string(i) + ']',
                           value.at(i));
    }
    return parts;
}

void compare_parts(ValueView a, ValueView b, const Difference& whole, Divergence& into) {
    const auto parts_b = parts_of(b);
    std::map<std::string_view, ValueView> unmatched{parts_b.begin(), parts_b.end()};
    const auto descend = [&](const std::string& step, ValueView first, ValueView second) {
        Difference part = whole;
        part.field += whole.field.empty() && step.front() == '.' ? step.substr(1) : step;
        compare_values(first, second, std::move(part), into);
    };
    for (const auto& [step, part] : parts_of(a)) {
        const auto other = unmatched.extract(step);
        descend(step, part, other ? other.mapped() : ValueView{});
    }
    for (const auto& [step, part] : parts_b) {
        if (unmatched.contains(step)) {
            descend(step, {}, part);
        }
    }
}

bool same_row(const TracedWrite& a, const TracedWrite& b) {
    return a.attribution.stage == b.attribution.stage && a.attribution.step == b.attribution.step &&
           a.tag == b.tag && a.entity == b.entity && a.type.name() == b.type.name() &&
           same_value(a.key, b.key);
}

}  // namespace

bool same_value(ValueView a, ValueView b) {
    if (!a || !b || info_of(a) == info_of(b)) {
        return a == b;
    }
    if (info_of(a).shape_hash != info_of(b).shape_hash) {
        return to_json(a) == to_json(b);
    }
    return hash_value(info_of(a), a.data()) == hash_value(info_of(b), b.data());
}

void compare_values(ValueView a, ValueView b, Difference row, Divergence& into) {
    if (same_value(a, b)) {
        return;
    }
    const ValueView first = unwrapped(a);
    const ValueView second = unwrapped(b);
    if (first && second && info_of(first).kind == info_of(second).kind &&
        has_children(info_of(first).kind)) {
        compare_parts(first, second, row, into);
    } else if (into.fields.size() == most_fields) {
        ++into.unlisted_fields;
    } else {
        row.first = a ? std::optional{to_json(a)} : std::nullopt;
        row.second = b ? std::optional{to_json(b)} : std::nullopt;
        into.fields.push_back(std::move(row));
    }
}

PartHashes without_zeros(PartHashes parts) {
    std::erase_if(parts, [](const auto& part) { return part.second == 0; });
    return parts;
}

PartHashes part_hashes_of(const World& whole, const MailboxReaders& readers) {
    const WorldData& world = *storage_of(whole);
    PartHashes parts;
    for (std::size_t slot = 0; slot != world.stores().size(); ++slot) {
        const Store& store = *world.stores()[slot];
        parts[name_of_store(info_of(store.type), store.tag, readers)] +=
            static_cast<std::uint32_t>(hash_store(world, static_cast<Slot>(slot)));
    }
    return without_zeros(std::move(parts));
}

std::vector<std::string> differing_types(const PartHashes& a, const PartHashes& b) {
    std::vector<std::pair<std::string, std::uint32_t>> unmatched;
    std::set_symmetric_difference(a.begin(), a.end(), b.begin(), b.end(),
                                  std::back_inserter(unmatched));
    std::vector<std::string> names;
    for (const auto& [name, hash] : unmatched) {
        if (names.empty() || names.back() != name) {
            names.push_back(name);
        }
    }
    return names;
}

std::string row_of(const World& world, Entity entity) {
    const std::string name{world.name_of(entity)};
    return takt::to_string(entity) + (name.empty() ? "" : ' ' + to_json(ValueView::of(name)));
}

TraceMismatch<TracedWrite> find_mismatch(std::span<const TracedWrite> first,
                                         std::span<const TracedWrite> second) {
    std::map<std::string_view, unsigned> sides;
    for (const unsigned side : {1U, 2U}) {
        for (const TracedWrite& write : side == 1 ? first : second) {
            sides[write.attribution.author] |= side;
        }
    }
    // Two names that each occur on one side only may be one rule that was renamed.
    const auto same = [&](const TracedWrite& a, const TracedWrite& b) {
        return same_row(a, b) && same_value(a.after, b.after) &&
               (a.attribution.author == b.attribution.author ||
                (sides.at(a.attribution.author) == 1 && sides.at(b.attribution.author) == 2));
    };
    const auto alike = [](const TracedWrite& a, const TracedWrite& b) {
        return same_row(a, b) && a.attribution.origin == b.attribution.origin &&
               a.attribution.author == b.attribution.author &&
               a.attribution.actor == b.attribution.actor;
    };
    return find_mismatch(first, second, same, alike);
}

// The runs agree up to the mismatch, so a run that lacks the write still has its `before` value.
void blame(const TraceMismatch<TracedWrite>& first_mismatch, const World& world, Divergence& into) {
    const TracedWrite* write = first_mismatch.culprit();
    if (write == nullptr) {
        return;
    }
    into.author = author_of(write->attribution);
    into.fields_tick = into.tick;
    const std::string row = write->key      ? to_json(write->key)
                            : write->entity ? row_of(world, write->entity)
                                            : "";
    compare_values(first_mismatch.first != nullptr ? first_mismatch.first->after : write->before,
                   first_mismatch.second != nullptr ? first_mismatch.second->after : write->before,
                   {write->tag == event_tag ? "event " + write->type.name()
                                            : name_of_store(info_of(write->type), write->tag, {}),
                    write->entity,
                    row,
                    {},
                    {},
                    {}},
                   into);
}

}  // namespace takt::detail
