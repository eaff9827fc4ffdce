#pragma once

#include <takt/scripting.hpp>
#include <takt/world.hpp>

#include <iosfwd>
#include <optional>

namespace takt {
class Archive;
class Schedule;

namespace detail {
struct ArchiveIndex;
inline const ArchiveIndex& index_of(const Archive& archive);
}  // namespace detail

/// A save or a replay, opened for reading. Copies share the data, and threads may share an archive.
///
///     sim.save("town.takt");
///     takt::Simulation later{schedule};
///     later.load(takt::Archive::open("town.takt"));
class Archive {
public:
    /// Both functions check every block, and throw `Error` unless at least one complete world can
    /// be read. Error messages refer to the bytes as `name`.
    static Archive open(const std::string& path);
    static Archive from_bytes(std::string bytes, std::string name = "the archive");

    /// Returns whether a file's first 8 bytes mark it as a save or a replay, even if the file was
    /// corrupted by being copied as text.
    static bool is_signature(std::string_view start);

    /// Returns the file's path, or the name passed to `from_bytes`.
    [[nodiscard]] const std::string& name() const;

    /// Returns true for a replay and false for a save.
    [[nodiscard]] bool is_replay() const;

    /// Returns the name of the model that wrote the archive. Empty if there was only a schedule.
    [[nodiscard]] const std::string& model() const;

    /// Return the number of the last completed tick at the archive's start and at its end.
    [[nodiscard]] std::uint64_t first_tick() const;
    [[nodiscard]] std::uint64_t last_tick() const;

    /// Returns where a replay is truncated or damaged, or an empty string if the archive is intact.
    /// The ticks before the defect can still be read.
    [[nodiscard]] const std::string& defect() const;
    [[nodiscard]] bool is_cut_off() const;

    /// Returns a hash of the contents, which does not depend on how they were compressed.
    [[nodiscard]] std::uint64_t digest() const;

    /// Return the rules' scripts as of the archive's start and as of its last reload.
    [[nodiscard]] const ScriptSources& first_sources() const;
    [[nodiscard]] ScriptSources last_sources() const;

    /// A complete world stored in the archive. Its types are defined at run time.
    struct Keyframe {
        World world;
        std::uint64_t hash = 0;
        bool is_edited = false;  ///< The world includes host edits made after its tick.
    };

    [[nodiscard]] std::size_t keyframe_count() const;
    [[nodiscard]] Keyframe keyframe(std::size_t index) const;

    /// Returns the world after `tick`, by default the last tick. No model is needed, because the
    /// types are defined at run time. Throws `Error` if a replay has no keyframe at that tick;
    /// `Simulation::load` works without one.
    [[nodiscard]] World world(std::optional<std::uint64_t> tick = {}) const;

    /// Writes everything that the archive holds for `tick` as one JSON object. If `rules` is
    /// passed, a replay needs no keyframe at that tick.
    void write_json(std::ostream& out, std::optional<std::uint64_t> tick = {},
                    const Schedule* rules = nullptr) const;

private:
    friend const detail::ArchiveIndex& detail::index_of(const Archive& archive);
    template <class T, class... Argument>
    friend T detail::construct(Argument&&... arguments);

    explicit Archive(std::shared_ptr<const detail::ArchiveIndex> index)
        : index_{std::move(index)} {}

    std::shared_ptr<const detail::ArchiveIndex> index_;
};

inline const detail::ArchiveIndex& detail::index_of(const Archive& archive) {
    return *archive.index_;
}

/// Options for `Simulation::record`.
struct RecordOptions {
    enum class Detail : std::uint8_t {
        inputs,  ///< The inputs needed to rerun each tick, and the tick's hashes.
        full,    ///< Also each row that each stage changed, and who changed it.
    };

    Detail detail = Detail::inputs;

    /// Ticks between keyframes. With 0, they are spaced to cost a few percent of the run.
    std::uint64_t keyframe_every = 0;
};

}  // namespace takt
