#include "simulation/replay/archive_index.hpp"
#include "state/json_parts.hpp"
#include "state/own_stores.hpp"
#include "tick/log.hpp"

#include <ostream>

namespace takt {
namespace detail {
namespace {

/// Adds the layout of each record, enumeration and table within `type`.
void list_types(const TypeInfo& type, std::map<std::string, std::string>& layouts) {
    if (!layouts.emplace(type.name, "").second) {
        return;
    }
    JsonObject layout;
    for (const auto& [role, part] : {std::pair{"key", type.key}, {"value", type.element}}) {
        if (part != nullptr && type.kind != Kind::enumeration) {
            layout.add(role, part->name);
            list_types(*part, layouts);
        }
    }
    for (const Member& member : type.members) {
        if (member.type == nullptr) {
            layout.add(member.name, member.value);
        } else {
            layout.add(member.name, member.type->name);
            list_types(*member.type, layouts);
        }
    }
    if (type.kind == Kind::record || type.kind == Kind::enumeration || type.kind == Kind::table) {
        layouts[type.name] = layout.text();
    }
}

JsonObject types_of(const LoadedWorld& saved) {
    std::map<std::string, std::string> layouts;
    for (const Shared<Store>& store : storage_of(saved.world)->stores()) {
        if (store->size() != 0 && store->tag < own_tag) {
            list_types(info_of(store->type), layouts);
        }
    }
    JsonObject types;
    for (const auto& [name, layout] : layouts) {
        if (!layout.empty()) {
            types.add_json(name, layout);
        }
    }
    return types;
}

JsonObject json_of_mailbox(const Store& store, const MailboxReaders& readers) {
    std::vector<std::string> rows;
    for_each_row(store, [&](RowId row, const void* value) {
        rows.push_back('[' + std::to_string(row.index) + ',' +
                       to_json(detail::view_of(info_of(store.type), value)) + ']');
    });
    return JsonObject{}
        .add("what", name_of_store(info_of(store.type), store.tag, readers))
        .add_json("rows", '[' + join(rows, ",") + ']');
}

JsonObject json_of_file(const Archive& archive) {
    const ArchiveIndex& index = index_of(archive);
    JsonObject file;
    file.add("kind", archive.is_replay() ? "replay" : "save").add("format", format_version);
    file.add("model", archive.model()).add("build", index.header.build);
    if (archive.is_replay()) {
        std::vector<std::uint64_t> keyframes;
        for (const ArchiveIndex::Keyframe& keyframe : index.keyframes) {
            keyframes.push_back(keyframe.tick);
        }
        file.add("detail", index.header.content == FileHeader::Content::replay ? "inputs" : "full");
        file.add("first_tick", archive.first_tick()).add("last_tick", archive.last_tick());
        file.add("keyframes", keyframes).add("cut_off", archive.is_cut_off());
        file.add("defect", index.defect.empty() ? std::nullopt : std::optional{index.defect});
    }
    return file;
}

JsonObject json_of_engine_state(const LoadedWorld& saved) {
    const WorldData& world = *storage_of(saved.world);
    std::vector<const Store*> mailboxes;
    for (const Shared<Store>& store : world.stores()) {
        if (store->size() != 0 && store->tag > own_tag) {
            mailboxes.push_back(store.get());
        }
    }
    JsonObject state;
    state.add("hash", hexadecimal(saved.hash))
        .add("seed", std::array{world.seed.low, world.seed.high});
    state.add("step", world.clock.step).add("total_ns", world.clock.total.count());
    state.add("accumulator_ns", world.clock.accumulator.count()).add("disabled", world.disabled);
    state.add_list("queue", saved.queue, [](const Input& input) {
        return JsonObject{}
            .add("actor", input.actor)
            .add("action", info_of(input.action).name)
            .add("fields", input.action);
    });
    return state.add_list("unseen", mailboxes, [&](const Store* store) {
        return json_of_mailbox(*store, saved.readers);
    });
}

}  // namespace
}  // namespace detail

void Archive::write_json(std::ostream& out, std::optional<std::uint64_t> tick,
                         const Schedule* rules) const {
    std::optional<Simulation> sim;
    if (rules != nullptr && !index_->has_world_at(tick)) {
        sim.emplace(*rules, Options{.logger = takt::silent_logger()});
    }
    const detail::LoadedWorld saved =
        detail::state_at(*this, tick, sim ? &detail::state_of(*sim) : nullptr);
    out << '{' << detail::json_of_file(*this).members() << ",\n"
        << detail::json_of_engine_state(saved).members()
        << ",\n\"types\":" << detail::types_of(saved).text() << ",\n";
    detail::write_json_members(out, saved.world);
    out << "}\n";
}

}  // namespace takt
