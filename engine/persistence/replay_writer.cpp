#include "persistence/replay_writer.hpp"

#include "state/own_stores.hpp"

namespace takt::detail {
namespace {

template <class Fill>
void write_section(BlockWriter& blocks, Section section, Fill fill) {
    Encoder out;
    fill(out);
    blocks.write(section, out.bytes());
}

}  // namespace

ReplayWriter::ReplayWriter(BlockWriter::Sink sink, const Plan& plan, const World& start,
                           RecordOptions::Detail detail)
    : blocks_{std::move(sink)},
      readers_{readers_of(plan)},
      full_{detail == RecordOptions::Detail::full} {
    const FileHeader header = FileHeader::of(
        plan, full_ ? FileHeader::Content::full_replay : FileHeader::Content::replay, start.tick());
    write_section(blocks_, Section::header, [&](Encoder& out) { header.write(out); });
    keyframe(start);
}

ReplayWriter::ReplayWriter(BlockWriter::Sink sink, const Plan& plan, std::uint64_t size,
                           RecordOptions::Detail detail)
    : blocks_{std::move(sink), size}, full_{detail == RecordOptions::Detail::full} {
    write_reload(plan);
}

ReplayWriter::ReplayWriter(BlockWriter::Sink sink, const Plan& plan, std::uint64_t size,
                           const World& world, RecordOptions::Detail detail)
    : blocks_{std::move(sink), size},
      readers_{readers_of(plan)},
      full_{detail == RecordOptions::Detail::full} {
    keyframe(world);
}

// A 1 byte precedes each edit, and a 0 byte ends the list.
void ReplayWriter::edit(const HostEdit& edit) {
    if (edit.rules) {
        return write_reload(*edit.rules);
    }
    out_.byte(1);
    write_edit(out_, edit);
    at_keyframe_ = false;
}

void ReplayWriter::tick(Duration elapsed, std::span<const Input> actions, const World& after,
                        std::span<const TracedWrite> writes) {
    out_.byte(0);
    out_.number(static_cast<std::uint64_t>(elapsed.count()));
    write_actions(out_, actions);
    write_hashes(*storage_of(after));
    if (full_) {
        Encoder detail;
        write_writes(detail, writes);
        out_.raw(detail.bytes());
    }
    blocks_.write(Section::tick, out_.bytes());
    out_.clear();
    at_keyframe_ = false;
    blocks_.flush();
}

/// Writes the hash of each store that has changed, and then the world's hash.
void ReplayWriter::write_hashes(const WorldData& world) {
    parts_.resize(world.stores().size());
    std::uint64_t sum = 0;
    for (std::size_t slot = 0; slot != parts_.size(); ++slot) {
        const Store& store = *world.stores()[slot];
        Part& part = parts_[slot];
        const bool written = std::exchange(part.version, store.version) != store.version;
        const std::uint64_t hash = written ? hash_store(world, static_cast<Slot>(slot)) : part.hash;
        sum += hash;
        if (std::exchange(part.hash, hash) == hash) {
            continue;
        }
        const bool is_new = part.number == 0;
        part.number = is_new ? ++named_parts_ : part.number;
        out_.number(part.number);
        if (is_new) {
            out_.text(name_of_store(info_of(store.type), store.tag, readers_));
        }
        out_.fixed(static_cast<std::uint32_t>(hash));
    }
    out_.byte(0);
    out_.fixed(hash_world(world, sum));
}

void ReplayWriter::keyframe(const World& world) {
    write_section(blocks_, Section::world,
                  [&](Encoder& out) { write_world(out, world, readers_); });
    blocks_.flush();
    reset_numbering();
    at_keyframe_ = true;
}

void ReplayWriter::write_reload(const Plan& plan) {
    write_last_edits();
    write_section(blocks_, Section::reload, [&](Encoder& out) {
        FileHeader::of(plan, FileHeader::Content::replay, 0).write(out);
    });
    readers_ = readers_of(plan);
    reset_numbering();
    at_keyframe_ = false;
}

void ReplayWriter::reset_numbering() {
    out_ = {};
    parts_.clear();
    named_parts_ = 0;
}

void ReplayWriter::write_last_edits() {
    if (!out_.bytes().empty()) {
        out_.byte(0);
        blocks_.write(Section::edits, out_.bytes());
    }
}

void ReplayWriter::finish(const World& world) {
    write_last_edits();
    if (!at_keyframe_) {
        keyframe(world);
    }
    blocks_.write(Section::end, {});
    blocks_.flush();
}

std::string save_of(const Plan& plan, const World& world, std::span<const Input> queue) {
    std::string bytes;
    BlockWriter blocks{[&](std::string_view part) { bytes += part; }};
    write_section(blocks, Section::header, [&](Encoder& out) {
        FileHeader::of(plan, FileHeader::Content::save, world.tick()).write(out);
    });
    write_section(blocks, Section::world,
                  [&](Encoder& out) { write_world(out, world, readers_of(plan)); });
    write_section(blocks, Section::queue, [&](Encoder& out) { write_actions(out, queue); });
    blocks.write(Section::end, {});
    blocks.flush();
    return bytes;
}

}  // namespace takt::detail
