// Names the write at which two replays part, or a replay and this program, by running that tick
// again.

#include "simulation/replay/cursor.hpp"
#include "simulation/replay/verify.hpp"
#include "state/own_stores.hpp"

#include <takt/json.hpp>

namespace takt {
namespace detail {
namespace {

/// One replay's writes in a tick. Their strings point into the cursor.
class KnownWrites {
public:
    KnownWrites(const Playback& playback, std::uint64_t tick) : cursor_{cursor_of(playback)} {
        if (!cursor_.seek(tick - 1)) {
            return;
        }
        trace_ = cursor_.trace();
        cursor_.advance();
        if (!cursor_.has_diverged()) {
            writes = std::move(trace_->writes);
        } else if (cursor_.reader().has_writes()) {
            writes = cursor_.reader().writes();
        }
    }

    [[nodiscard]] const World& world() { return cursor_.sim().world(); }

    /// Empty if this program cannot repeat the tick, and the replay does not hold its writes.
    std::optional<std::vector<TracedWrite>> writes;

private:
    Cursor cursor_;
    std::shared_ptr<Trace> trace_;
};

bool is_to_a_differing_row(const TracedWrite& write, const Divergence& divergence) {
    const std::string& type = write.type.name();
    if (write.tag == event_tag || std::ranges::count(divergence.types, type) == 0) {
        return false;
    }
    return divergence.fields.empty() || divergence.fields_tick != divergence.tick ||
           std::ranges::any_of(divergence.fields, [&](const Difference& field) {
               return field.type == type && field.entity == write.entity &&
                      (!write.key || field.row == to_json(write.key));
           });
}

void list_suspects(const std::vector<TracedWrite>& writes, Divergence& divergence) {
    for (const TracedWrite& write : writes) {
        if (std::ranges::count(divergence.suspects, write.attribution.author, &Author::rule) == 0 &&
            is_to_a_differing_row(write, divergence)) {
            divergence.suspects.push_back(author_of(write.attribution));
        }
    }
}

}  // namespace
}  // namespace detail

std::optional<Divergence> Playback::divergence() const {
    if (!has_diverged()) {
        return std::nullopt;
    }
    detail::Cursor again{*cursor_};
    if (!again.seek(tick() - 1)) {
        Divergence earlier;
        earlier.tick = again.reader().tick();
        return earlier;
    }
    const std::shared_ptr<detail::Trace> trace = again.trace();
    again.advance();
    Divergence found = divergence_after(again.reader(), again.sim());
    found.author ? void() : detail::list_suspects(trace->writes, found);
    return found;
}

Comparison diff(const Playback& first, const Playback& second) {
    const Schedule rules = first.sim().rules();
    Comparison result = diff(first.replay(), second.replay(), &rules);
    if (!result.divergence || result.divergence->author || !result.divergence->knows_inputs ||
        result.divergence->tick >
            std::min(first.replay().last_tick(), second.replay().last_tick())) {
        return result;
    }
    Divergence& divergence = *result.divergence;
    detail::KnownWrites a{first, divergence.tick};
    detail::KnownWrites b{second, divergence.tick};
    if (a.writes && b.writes) {
        const auto mismatch = detail::find_mismatch(*a.writes, *b.writes);
        if (mismatch.culprit() != nullptr) {
            divergence.fields.clear();
            divergence.unlisted_fields = 0;
            blame(mismatch, b.world(), divergence);
        }
    } else if (const auto& known = a.writes ? a.writes : b.writes) {
        detail::list_suspects(*known, divergence);
    }
    return result;
}

}  // namespace takt
