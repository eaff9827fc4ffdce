#include "replay/archive_index.hpp"

#include <algorithm>

namespace takt {
namespace detail {

ArchiveIndex::ArchiveIndex(Source opened) : source{std::move(opened)} {
    BlockReader blocks{source};
    std::string bytes;
    const std::uint64_t start = blocks.offset();
    if (blocks.next(&bytes) != Section::about) {
        blocks.fail(start, "it does not start by saying what it is");
    }
    ValueReader in{nullptr};
    in.open(bytes, source.name, start);
    about = About::read(in);
    last_tick = about.first_tick;
    try {
        scan(blocks);
    } catch (const Error& error) {
        if (keyframes.empty() || about.content == About::Content::save) {
            throw;
        }
        cut_off = dynamic_cast<const CutOff*>(&error) != nullptr;
        defect = error.what() + ("; it is whole up to tick " + std::to_string(last_tick));
    }
    is_revised = sources_at(last_reload).reloads != 0;
}

void ArchiveIndex::scan(BlockReader& blocks) {
    const bool is_save = about.content == About::Content::save;
    const auto may_follow = [&](Section last, Section next) {
        if (!is_save && next == Section::reload) {
            return last != Section::about && !(last == Section::world && keyframes.back().edited);
        }
        if (last == Section::about || last == Section::edits) {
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

    for (Section last = Section::about; last != Section::end;) {
        const std::uint64_t offset = blocks.offset();
        const Section next = blocks.next(nullptr);
        if (!may_follow(last, next)) {
            blocks.fail(offset, "a section is out of place");
        }
        if (next == Section::world) {
            keyframes.push_back({offset, last_tick,
                                 last == Section::edits || last == Section::reload, last_reload});
        }
        last_reload = next == Section::reload ? offset : last_reload;
        last_tick += next == Section::tick ? 1 : 0;
        end = next == Section::edits
                  ? end
                  : blocks.offset();  // Edits count once what follows confirms them.
        last = next;
    }
    if (end != source.size) {
        blocks.fail(end, "more follows its end");
    }
}

Sources ArchiveIndex::sources_at(std::uint64_t reload) const {
    if (reload == 0) {
        return about.sources;
    }
    std::string bytes;
    BlockReader{source, reload}.next(&bytes);
    ValueReader in{nullptr};
    in.open(bytes, source.name, reload);
    return About::read(in).sources;
}

const ArchiveIndex::Keyframe& ArchiveIndex::keyframe_for(std::optional<std::uint64_t> tick) const {
    if (!tick && !defect.empty() && !cut_off) {
        throw Error{defect};
    }
    if (tick && (*tick < about.first_tick || *tick > last_tick)) {
        throw Error{source.name + " has no tick " + std::to_string(*tick) + ": it holds " +
                    (about.first_tick == last_tick
                         ? "only tick "
                         : "ticks " + std::to_string(about.first_tick) + " to ") +
                    std::to_string(last_tick) + (defect.empty() ? "" : " (" + defect + ')')};
    }
    return *std::find_if(keyframes.rbegin(), keyframes.rend(), [&](const Keyframe& keyframe) {
        return !tick || (keyframe.tick <= *tick && !keyframe.edited);
    });
}

}  // namespace detail

Archive Archive::open(const std::string& path) {
    detail::Descriptor file = detail::Descriptor::open_to_read(path);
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
    return index_->about.content != detail::About::Content::save;
}

const std::string& Archive::model() const {
    return index_->about.model;
}

std::uint64_t Archive::first_tick() const {
    return index_->about.first_tick;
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

World Archive::world(std::optional<std::uint64_t> tick) const {
    return detail::state_at(*this, tick, nullptr).world;
}

}  // namespace takt
