// Finds the writes to one address by running ticks again, with a trace that watches only its row.

#include "simulation/replay/why.hpp"

#include "state/own_stores.hpp"

namespace takt {
namespace detail {
namespace {

Trace::Focus focus_on(const Address& address) {
    return {address.type().name(), tag_of(address.role()),
            address.entity() ? address.entity().index : 0,
            [key = address.key()](ValueView other) { return same_value(key, other); }};
}

/// Finds a row by the name of its type, which a reload may have replaced.
Value row_in(const World& whole, const Address& address) {
    const WorldData& world = *storage_of(whole);
    const Trace::Focus focus = focus_on(address);
    Value found;
    for (const Shared<Store>& store : world.stores()) {
        if (focus.watches(*store) && (!address.entity() || whole.alive(address.entity()))) {
            for_each_row(*store, [&](RowId row, const void* value) {
                if (focus.watches(*store, row)) {
                    found = Value{view_of(row_type(info_of(store->type)), value)};
                }
            });
        }
    }
    return found;
}

Value field_of(Value row, std::string_view field) {
    if (field.empty()) {
        return row;
    }
    for (std::size_t i = 0; row && row.kind() == Kind::record && i != row.size(); ++i) {
        if (row.name_at(i) == field) {
            return Value{row.at(i)};
        }
    }
    return {};
}

}  // namespace

Write write_from(TracedWrite&& traced, std::uint64_t tick) {
    return {author_of(traced.attribution),
            tick,
            traced.key      ? Address::table(traced.type, traced.key)
            : traced.entity ? Address::component(traced.type, traced.entity)
                            : Address::resource(traced.type),
            std::move(traced.before),
            std::move(traced.after),
            traced.cause ? *traced.cause : Cause{}};
}

std::vector<Write> writes_until(Cursor& cursor, std::uint64_t until, const Address& address) {
    std::vector<Write> writes;
    std::uint64_t tick = 0;
    const auto add = [&](Write write) {
        write.before = field_of(std::move(write.before), address.field());
        write.after = field_of(std::move(write.after), address.field());
        if (write.address.entity() == address.entity() && !same_value(write.before, write.after)) {
            write.address = address;
            writes.push_back(std::move(write));
        }
    };
    const std::shared_ptr<Trace> trace = cursor.trace();
    trace->explain(focus_on(address));
    Value before_reload;
    // A reload converts rows and applies new defaults outside any stage, where no trace sees it.
    const auto collect = [&](Section section, bool is_after) {
        const World& world = cursor.sim().world();
        if (!is_after) {
            tick = world.tick() + 1;
            before_reload = section == Section::reload ? row_in(world, address) : Value{};
            return;
        }
        for (TracedWrite& write : trace->writes) {
            is_to_a_row(write) ? add(write_from(std::move(write), tick)) : void();
        }
        trace->clear();
        if (section == Section::reload) {
            add({{"host", 0, "host", "reload", {}, 0, {}},
                 tick,
                 address,
                 before_reload,
                 row_in(world, address),
                 {}});
        }
    };
    while (cursor.reader().tick() != until && cursor.advance(collect)) {
    }
    std::ranges::reverse(writes);
    return writes;
}

}  // namespace detail

std::vector<Write> why(Playback playback, const Address& address, const WhyOptions& options) {
    detail::Cursor& cursor = detail::cursor_of(playback);
    const Archive& replay = playback.replay();
    if (!options.tick && !replay.defect().empty() && !replay.is_cut_off()) {
        throw Error{replay.defect()};
    }
    // Going to the last start before the tick, and not to the tick, runs no tick twice.
    const std::uint64_t start = cursor.start_for(options.tick.value_or(replay.last_tick()));
    cursor.seek(start);
    std::vector<Write> writes = writes_until(cursor, options.tick.value_or(UINT64_MAX), address);
    cursor.require_agreement();
    for (cursor.seek(start);
         writes.size() < options.limit && playback.tick() != replay.first_tick();) {
        std::ranges::move(playback.rewind(address), std::back_inserter(writes));
    }
    writes.erase(
        writes.begin() + static_cast<std::ptrdiff_t>(std::min(options.limit, writes.size())),
        writes.end());
    return writes;
}

}  // namespace takt
