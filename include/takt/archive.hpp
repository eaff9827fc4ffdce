#pragma once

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

/// One file of a model in Lua. Its name is its path within the model's folder.
struct ScriptFile {
    std::string name;
    std::string text;

    friend bool operator==(const ScriptFile&, const ScriptFile&) = default;
};

/// A save or a replay, opened for reading. Copies share it, and threads may too.
///
///     sim.save("town.takt");
///     takt::Simulation later{schedule};
///     later.load(takt::Archive::open("town.takt"));
class Archive {
public:
    /// Both check every block, and throw `Error` unless there is at least one whole world to read.
    /// Messages call the bytes `name`.
    static Archive open(const std::string& path);
    static Archive from_bytes(std::string bytes, std::string name = "the archive");

    /// Its path, or the name that its bytes were given.
    [[nodiscard]] const std::string& name() const;

    /// Else it is a save.
    [[nodiscard]] bool is_replay() const;

    /// The model that wrote it. Empty if a bare schedule did.
    [[nodiscard]] const std::string& model() const;

    /// The number of the last tick that had run when it starts, and when it ends.
    [[nodiscard]] std::uint64_t first_tick() const;
    [[nodiscard]] std::uint64_t last_tick() const;

    /// Empty if it is whole. Else it says where a replay was cut off or is damaged, and the replay
    /// holds the ticks before that place.
    [[nodiscard]] const std::string& defect() const;
    [[nodiscard]] bool is_cut_off() const;

    /// The world after a tick, by default the last, with no need of its model: its types are
    /// defined at run time. Throws `Error` if a replay has no keyframe there; `Simulation::load`
    /// needs none.
    [[nodiscard]] World world(std::optional<std::uint64_t> tick = {}) const;

    /// All that it holds of that moment, as one JSON object. With `rules`, a replay needs no
    /// keyframe.
    void write_json(std::ostream& out, std::optional<std::uint64_t> tick = {},
                    const Schedule* rules = nullptr) const;

private:
    friend const detail::ArchiveIndex& detail::index_of(const Archive& archive);

    explicit Archive(std::shared_ptr<const detail::ArchiveIndex> index)
        : index_{std::move(index)} {}

    std::shared_ptr<const detail::ArchiveIndex> index_;
};

inline const detail::ArchiveIndex& detail::index_of(const Archive& archive) {
    return *archive.index_;
}

/// How `Simulation::record` records.
struct RecordOptions {
    enum class Detail : std::uint8_t {
        inputs,  ///< What it takes to run each tick again, and its hashes.
        full,    ///< Also each row that each stage changed, and who changed it.
    };

    Detail detail = Detail::inputs;

    /// Ticks between keyframes. 0 spaces them so that they cost a few percent of the run.
    std::uint64_t keyframe_every = 0;
};

}  // namespace takt
