#pragma once

#include <takt/stage.hpp>

#include <vector>

namespace takt::detail {

/// The stages of a schedule, in the order in which a tick runs them.
/// Invariant: those of the fixed loop are next to each other.
class StageList {
public:
    enum class Zone : std::uint8_t { before_loop, in_loop, after_loop };

    struct Entry {
        Stage stage;
        Zone zone;

        /// The path of the stage that it was added after, then its own number. Sorts a zone.
        std::vector<std::size_t> path;
    };

    StageList();

    void add_after(const Stage& earlier, Stage stage, Runs runs);

    /// Returns the position of `stage`. Throws `Error`, naming `who()`, if there is no such stage.
    template <class Who>
    std::size_t position_of(const Stage& stage, Who who) const {
        const std::size_t position = find(stage);
        if (position == entries_.size()) {
            throw_unknown(stage, who());
        }
        return position;
    }

    [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

private:
    [[nodiscard]] std::size_t find(const Stage& stage) const;
    [[noreturn]] void throw_unknown(const Stage& stage, const std::string& who) const;

    std::vector<Entry> entries_;
};

}  // namespace takt::detail
