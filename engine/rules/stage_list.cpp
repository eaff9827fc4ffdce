#include "rules/stage_list.hpp"

#include <takt/error.hpp>
#include <takt/text.hpp>

#include <algorithm>
#include <tuple>

namespace takt::detail {

StageList::StageList()
    : entries_{{Stage::input, Zone::before_loop, {0}},
               {Stage::fixed, Zone::in_loop, {1}},
               {Stage::update, Zone::after_loop, {2}},
               {Stage::late, Zone::after_loop, {3}}} {}

void StageList::add_after(const Stage& earlier, Stage stage, Runs runs) {
    const std::string label = "stage " + in_quotes(stage.name());
    if (stage.name().empty()) {
        throw Error{"the stage after " + in_quotes(earlier.name()) + " needs a name"};
    }
    if (find(stage) != entries_.size()) {
        throw Error{label + " is in the schedule already: add each stage once"};
    }
    const Entry& parent = entries_[position_of(earlier, [&] { return "the place of " + label; })];
    if (runs == Runs::each_step && parent.zone == Zone::after_loop) {
        throw Error{label + " cannot be in the fixed loop, which has ended by stage " +
                    in_quotes(earlier.name()) + ": add it after \"input\" or \"fixed\""};
    }
    Entry added{std::move(stage), parent.zone, parent.path};
    added.path.push_back(entries_.size());
    if (runs == Runs::each_step) {
        added.zone = Zone::in_loop;
    } else if (parent.zone == Zone::in_loop) {
        added.zone = Zone::after_loop;
    }
    const auto place = std::ranges::find_if(entries_, [&](const Entry& other) {
        return std::tie(added.zone, added.path) < std::tie(other.zone, other.path);
    });
    entries_.insert(place, std::move(added));
}

std::size_t StageList::find(const Stage& stage) const {
    return static_cast<std::size_t>(std::ranges::find(entries_, stage, &Entry::stage) -
                                    entries_.begin());
}

void StageList::throw_unknown(const Stage& stage, const std::string& who) const {
    std::vector<std::string> names;
    for (const Entry& entry : entries_) {
        names.push_back(entry.stage.name());
    }
    throw Error{who + " names the unknown stage " + in_quotes(stage.name()) + ": " +
                nearest_of(stage.name(), names) + "; add_stage_after adds one"};
}

}  // namespace takt::detail
