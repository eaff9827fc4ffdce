#pragma once

#include <takt/detail/proposal_buffer.hpp>
#include <takt/playback.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

#include <mutex>

namespace takt::detail {

/// Remembers the action or event that each of a stage's sets was made for, until the commit.
class Causes {
public:
    /// Any thread may call this. `value` must last until the commit.
    void note(const SetRecord& set, Cause::Kind kind, ValueView value) {
        const std::lock_guard lock{mutex_};
        noted_.emplace_back(&set, Noted{kind, value});
    }

    /// Failing an action or an event, returns `operation`, which is null or one of the set's own.
    [[nodiscard]] Cause of(const SetRecord& set, const UpdateRecord* operation);

    void clear() {
        noted_.clear();
        by_set_.clear();
    }

private:
    struct Noted {
        Cause::Kind kind;
        ValueView value;
    };

    std::mutex mutex_;
    std::vector<std::pair<const SetRecord*, Noted>> noted_;  ///< Most are never asked for.
    boost::unordered_flat_map<const SetRecord*, Noted> by_set_;
};

}  // namespace takt::detail
