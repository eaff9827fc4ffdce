#pragma once

#include "lockstep/handle_map.hpp"

#include <takt/lockstep.hpp>

namespace takt::detail {

/// Tells a session's host of each event once, however often its tick is run, and later of its fate.
class Effects {
public:
    explicit Effects(std::function<void(const Effect&)> tell) : tell_{std::move(tell)} {}

    [[nodiscard]] bool has_predictions() const { return !predicted_.empty(); }

    void note_run(const TickReport& report, bool is_confirmed);

    /// Compares the runs noted since the last call with the predictions of the same ticks.
    /// `renamed` gives the present handle of each entity that was predicted.
    void tell(const HandleMap& renamed);

private:
    struct Run {
        std::uint64_t tick;
        bool is_confirmed;
        std::vector<Event> events;
    };

    void compare(Run& run, const HandleMap& renamed, std::vector<Effect>& news);

    std::function<void(const Effect&)> tell_;
    std::vector<Run> runs_;
    std::map<std::uint64_t, std::vector<Effect>> predicted_;
    std::uint64_t last_id_ = 0;
};

}  // namespace takt::detail
