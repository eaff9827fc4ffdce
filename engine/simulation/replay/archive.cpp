#include "base/types/digest.hpp"
#include "simulation/replay/archive_index.hpp"
#include "simulation/replay/replay_reader.hpp"

#include <algorithm>

namespace takt {
namespace detail {

ArchiveIndex::ArchiveIndex(Source opened) : source{std::move(opened)} {
    BlockReader blocks{source};
    std::string bytes;
    const std::uint64_t start = blocks.offset();
    if (blocks.next(&bytes) != Section::header) {
        blocks.fail(start, "it does not start by saying what it is");
    }
    ValueReader in{nullptr};
    in.open(bytes, source.name, start);
    header = FileHeader::read(in);
    last_tick = header.first_tick;
    try {
        scan(blocks);
    } catch (const Error& error) {
        if (keyframes.empty() || header.content == FileHeader::Content::save) {
            throw;
        }
        cut_off = dynamic_cast<const CutOff*>(&error) != nullptr;
        defect = error.what() + ("; it is whole up to tick " + std::to_string(last_tick));
    }
    is_revised = sources_at(reloads.back()).reloads != 0;
}

void ArchiveIndex::append(std::string_view bytes) {
    source.bytes += bytes;
    source.size = source.bytes.size();
    is_growing_ = true;
    cut_off = false;
    defect.clear();
    const std::size_t reloads_before = reloads.size();
    try {
        BlockReader blocks{source, scanned_};
        scan(blocks);
    } catch (const CutOff&) {
        // A large section arrives in pieces.
    }
    is_revised =
        reloads.size() == reloads_before ? is_revised : sources_at(reloads.back()).reloads != 0;
}

void ArchiveIndex::scan(BlockReader& blocks) {
    const bool is_save = header.content == FileHeader::Content::save;
    const auto may_follow = [&](Section last, Section next) {
        if (!is_save && next == Section::reload) {
            return last != Section::header && !(last == Section::world && keyframes.back().edited);
        }
        if (last == Section::header || last == Section::edits) {
            return next == Section::world;
        }
        if (is_save) {
            return next == (last == Section::world ? Section::queue : Section::end);
        }
        if (last == Section::world && keyframes.back().edited) {
            return next == Section::end;
        }
        return next == Section::tick || next == Section::edits ||
               next == (last == Section::world ? Section::end : Section::world);
    };

    for (Section& last = last_; last != Section::end; scanned_ = blocks.offset()) {
        if (is_growing_ && scanned_ == source.size) {
            return;
        }
        const std::uint64_t offset = blocks.offset();
        const Section next = blocks.next(nullptr);
        if (!may_follow(last, next)) {
            blocks.fail(offset, "a section is out of place");
        }
        if (next == Section::world) {
            keyframes.push_back({offset, last_tick,
                                 last == Section::edits || last == Section::reload,
                                 reloads.back()});
        }
        if (next == Section::reload) {
            reloads.push_back(offset);
        }
        last_tick += next == Section::tick ? 1 : 0;
        end = next == Section::edits
                  ? end
                  : blocks.offset();  // Edits count only once a complete section follows.
        last = next;
    }
    if (end != source.size) {
        blocks.fail(end, "more follows its end");
    }
}

ScriptSources ArchiveIndex::sources_at(std::uint64_t reload) const {
    if (reload == 0) {
        return header.sources;
    }
    std::string bytes;
    BlockReader{source, reload}.next(&bytes);
    ValueReader in{nullptr};
    in.open(bytes, source.name, reload);
    return FileHeader::read(in).sources;
}

const ArchiveIndex::Keyframe& ArchiveIndex::keyframe_for(std::optional<std::uint64_t> tick) const {
    if (!tick && !defect.empty() && !cut_off) {
        throw Error{defect};
    }
    if (tick && (*tick < header.first_tick || *tick > last_tick)) {
        throw Error{source.name + " has no tick " + std::to_string(*tick) + ": it holds " +
                    (header.first_tick == last_tick
                         ? "only tick "
                         : "ticks " + std::to_string(header.first_tick) + " to ") +
                    std::to_string(last_tick) + (defect.empty() ? "" : " (" + defect + ')')};
    }
    return *std::find_if(keyframes.rbegin(), keyframes.rend(), [&](const Keyframe& keyframe) {
        return !tick || (keyframe.tick <= *tick && !keyframe.edited);
    });
}

}  // namespace detail

Archive Archive::open(const std::string& path) {
    platform::File file = platform::File::open_to_read(path);
    const std::uint64_t size = file.size();
    std::string name = file.name();
    return Archive{std::make_shared<detail::ArchiveIndex>(
        detail::Source{std::move(name), std::move(file), {}, size})};
}

Archive Archive::from_bytes(std::string bytes, std::string name) {
    const std::uint64_t size = bytes.size();
    return Archive{std::make_shared<detail::ArchiveIndex>(
        detail::Source{std::move(name), {}, std::move(bytes), size})};
}

const std::string& Archive::name() const {
    return index_->source.name;
}

bool Archive::is_replay() const {
    return index_->header.content != detail::FileHeader::Content::save;
}

const std::string& Archive::model() const {
    return index_->header.model;
}

std::uint64_t Archive::first_tick() const {
    return index_->header.first_tick;
}

std::uint64_t Archive::last_tick() const {
    return index_->last_tick;
}

const std::string& Archive::defect() const {
    return index_->defect;
}

bool Archive::is_cut_off() const {
    return index_->cut_off;
}

bool Archive::is_signature(std::string_view start) {
    return start.substr(0, 8).find("TAKT", 1) != std::string_view::npos;
}

std::uint64_t Archive::digest() const {
    std::uint64_t sum = 0;
    std::string section;
    for (detail::BlockReader blocks{index_->source}; blocks.offset() < index_->end;) {
        blocks.next(&section);
        sum = detail::digest_words({sum, takt::digest(section)});
    }
    return sum;
}

const ScriptSources& Archive::first_sources() const {
    return index_->header.sources;
}

ScriptSources Archive::last_sources() const {
    return index_->sources_at(index_->reloads.back());
}

std::size_t Archive::keyframe_count() const {
    return index_->keyframes.size();
}

Archive::Keyframe Archive::keyframe(std::size_t index) const {
    if (index >= keyframe_count()) {
        throw Error{name() + " has " + std::to_string(keyframe_count()) +
                    " keyframes, counted from 0"};
    }
    const detail::ArchiveIndex::Keyframe& place = index_->keyframes[index];
    const detail::LoadedWorld saved = detail::ReplayReader{*index_, place, nullptr}.stored_world();
    return {saved.world, saved.hash, place.edited};
}

World Archive::world(std::optional<std::uint64_t> tick) const {
    return detail::state_at(*this, tick, nullptr).world;
}

}  // namespace takt
