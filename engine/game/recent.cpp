#include "game/recent.hpp"

#include "game/secrets.hpp"

#include <cstring>

namespace takt::detail {
namespace {

struct RecentHead {
    std::uint32_t shape;
    std::uint32_t size;
};

std::uint32_t short_shape_of(const Type& type) {
    return static_cast<std::uint32_t>(info_of(type).shape_hash);
}

/// Returns the entry for a type, with its head. If there is none, returns the empty text at the
/// end.
std::string_view entry_for(std::string_view recent, const Type& type) {
    while (recent.size() >= sizeof(RecentHead)) {
        const auto head = load<RecentHead>(recent.data());
        const std::string_view entry = recent.substr(0, sizeof head + head.size);
        if (head.shape == short_shape_of(type)) {
            return entry;
        }
        recent.remove_prefix(entry.size());
    }
    return recent.substr(recent.size());
}

}  // namespace

void note_recent(std::string& recent, const Plan& plan, ValueView action,
                 std::span<const Event> events) {
    const GameRules& game = plan.settings.game;
    const auto note = [&](ValueView value) {
        if (!value || !game.narrators.contains(value.type().name()) ||
            has_secrets(game, value.type())) {
            return;
        }
        std::string entry(sizeof(RecentHead), '\0');
        append_value(entry, value);
        const RecentHead head{short_shape_of(value.type()),
                              static_cast<std::uint32_t>(entry.size() - sizeof head)};
        std::memcpy(entry.data(), &head, sizeof head);
        const std::string_view old = entry_for(recent, value.type());
        recent.replace(static_cast<std::size_t>(old.data() - recent.data()), old.size(), entry);
    };
    if (game.show_table) {
        note(action);
        for (const Event& event : events) {
            note(event.value);
        }
    }
}

void add_recent(World& world, const Plan& plan, std::string_view recent) {
    for (const auto& [name, narrator] : plan.settings.game.narrators) {
        std::string_view entry = entry_for(recent, narrator.type);
        if (!entry.empty() && !has_secrets(plan.settings.game, narrator.type) &&
            !world.try_get(Address::resource(narrator.type))) {
            entry.remove_prefix(sizeof(RecentHead));
            const Value value = take_value(narrator.type, entry);
            WorldData& data = writable(storage_of(world));
            data.write(data.ensure(info_of(narrator.type), tag_of(Role::resource), false))
                .insert({}, value.data());
        }
    }
}

}  // namespace takt::detail
