#include "simulation/replay/replay_reader.hpp"
#include "base/types/digest.hpp"
#include "simulation/reload/reload.hpp"

#include "simulation/simulation_state.hpp"
#include "state/own_stores.hpp"

namespace takt::detail {

ReplayReader::ReplayReader(const ArchiveIndex& archive, const ArchiveIndex::Keyframe& start,
                           Catalog* catalog)
    : archive_{archive}, blocks_{archive.source, start.offset}, in_{catalog}, tick_{start.tick} {
    adopt(archive.sources_at(start.reload));
    next();
}

void ReplayReader::adopt(const ScriptSources& sources) {
    // Keep the program's own rules, unless the file records a reload.
    if (in_.catalog() == nullptr || (sources.reloads == 0 && !archive_.is_revised)) {
        return;
    }
    try {
        if (auto rules = rules_as_saved(plan(), sources); rules != plan()) {
            own_catalog_ = std::make_shared<Catalog>(std::move(rules), *storage_of(World{}));
            in_.use(own_catalog_.get());
        }
    } catch (const Error& error) {
        throw Error{archive_.source.name + ": the rules after tick " + std::to_string(tick_) +
                    " cannot be built: " + error.what()};
    }
}

void ReplayReader::read_reload() {
    const ScriptSources sources = FileHeader::read(in_).sources;
    last_reload_ = sources.reloads;
    for (const ScriptFile& file : sources.files) {
        last_reload_ = sources.reloads == 0 ? 0 : digest_words({last_reload_, digest(file.text)});
    }
    adopt(sources);
    in_.forget_types();
    parts_.clear();
    inputs_.edits.assign(1, {.rules = in_.catalog() == nullptr ? nullptr : plan()});
}

Section ReplayReader::next() {
    offset_ = blocks_.offset();
    if (offset_ >= archive_.end) {
        return section_ = Section::end;
    }
    section_ = blocks_.next(&bytes_);
    in_.open(bytes_, archive_.source.name, offset_);
    if (section_ == Section::world) {
        hash_ = in_.fixed<std::uint64_t>();
        in_.forget_types();
        parts_.clear();
        return section_;
    }
    if (section_ == Section::reload) {
        read_reload();
        return section_;
    }
    if (section_ == Section::tick || section_ == Section::edits) {
        read_edits();
    }
    if (section_ == Section::tick) {
        ++tick_;
        inputs_.elapsed = Duration{in_.number_up_to(INT64_MAX)};
    }
    if (section_ == Section::tick || section_ == Section::queue) {
        read_actions(in_, inputs_.actions);
    }
    if (section_ == Section::tick) {
        read_hashes();
    }
    if (section_ != Section::tick || !has_writes()) {
        in_.expect_end();
    }
    return section_;
}

void ReplayReader::read_edits() {
    inputs_.edits.clear();
    while (in_.flag()) {
        inputs_.edits.push_back(read_edit(in_));
    }
}

void ReplayReader::read_hashes() {
    while (const std::size_t number = in_.size_up_to(parts_.size() + 1)) {
        if (number > parts_.size()) {
            parts_.emplace_back(in_.text(), 0);
        }
        parts_[number - 1].second = in_.fixed<std::uint32_t>();
    }
    hash_ = in_.fixed<std::uint64_t>();
}

LoadedWorld ReplayReader::world_in(Catalog* catalog) const {
    ValueReader in{catalog};
    in.open(bytes_, archive_.source.name, offset_);
    LoadedWorld saved = read_world(in);
    if (saved.world.tick() != tick_) {
        in.fail("the world after tick " + std::to_string(tick_) + " is of another tick");
    }
    saved.plan = catalog == nullptr ? nullptr : catalog->plan();
    return saved;
}

PartHashes ReplayReader::part_hashes() const {
    PartHashes parts;
    for (const auto& [name, hash] : parts_) {
        parts[name] += hash;
    }
    return without_zeros(std::move(parts));
}

std::vector<TracedWrite> ReplayReader::writes() const {
    ValueReader in{nullptr};
    in.open(std::string_view{bytes_}.substr(bytes_.size() - in_.left()), archive_.source.name,
            offset_);
    return read_writes(in);
}

// An edit that is now rejected is not reported here, because the tick's hash will differ.
void ReplayReader::play(Simulation& sim) {
    try {
        for (const HostEdit& edit : inputs_.edits) {
            redo(sim, edit);
        }
        if (section_ == Section::tick) {
            std::swap(state_of(sim).queue, inputs_.actions);
            sim.tick(inputs_.elapsed);
        }
    } catch (const Error& error) {
        throw Error{archive_.source.name + ": tick " + std::to_string(tick_) +
                    " cannot be run again: " + error.what()};
    }
}

}  // namespace takt::detail
