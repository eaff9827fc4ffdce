// One value, named by `row` and `path`: the writes that made it, and its history.

#include "explorer/documents.hpp"
#include "input/place.hpp"

namespace takt::frontend {
namespace {

constexpr std::size_t max_categories = 12;

/// A value that is not a number is plotted as one of a few categories.
double height_of(const World& world, ValueView value, std::vector<std::string>& categories) {
    const Kind kind = !value                           ? Kind::any
                      : value.kind() == Kind::optional ? value.type().element().kind()
                                                       : value.kind();
    if (kind != Kind::boolean && kind != Kind::enumeration && kind != Kind::entity &&
        kind != Kind::string) {
        return number_of(value);
    }
    const std::string text = brief(world, value, 20);
    const auto found = std::ranges::find(categories, text);
    const auto position = static_cast<std::size_t>(found - categories.begin());
    if (found == categories.end() && position <= max_categories) {
        categories.push_back(position == max_categories ? "others" : text);
    }
    return static_cast<double>(std::min(position, max_categories));
}

}  // namespace

// The search goes back from tick `until`, which is at first the page's own.
JsonObject show_why(const Question& question) {
    constexpr std::size_t enough = 20;
    ExploredRun& run = question.run();
    const Playback& now = run.at(question.tick());
    const World world = now.sim().world();
    const Place place{now, question.text("row"), question.text("path")};
    const bool is_new = !question.target.number("until");
    Playback& playback = run.search("why", "").playback;
    is_new ? void(playback = now) : run.seek(playback, question.number("until"));
    std::vector<Write> writes;
    std::uint64_t skip = question.number("skip");
    JsonObject next;
    for (const TimeSlice slice;
         playback.tick() != run.replay().first_tick() && next.members().empty();) {
        const std::uint64_t until = playback.tick();
        std::vector<Write> found;
        try {
            found = place.narrowed(playback.rewind(place.address()));
        } catch (const Diverged&) {
            // This program cannot repeat the fault's tick, so the search starts before it.
            run.note_fault(playback);
            run.seek(playback, std::min(until, run.last_tick()) - 1);
        }
        for (; skip < found.size() && writes.size() != page_size; ++skip) {
            writes.push_back(std::move(found[skip]));
        }
        if (skip < found.size()) {
            next.add("until", until).add("skip", skip);
        } else if (playback.tick() != run.replay().first_tick() &&
                   (writes.size() >= enough || slice.is_over())) {
            next.add("until", playback.tick()).add("skip", 0);
        }
        skip = 0;
    }
    JsonObject object;
    const World shown = question.world();
    const ValueView value = place.value_in(shown);
    value ? object.add("value", brief(world, value, 4000)) : object;
    add_entity(object, "entity", world, place.address().entity());
    object.add("reached", playback.tick()).add_list("items", writes, [&](const Write& write) {
        return write_item(world_naming(write, world, playback), write);
    });
    return next.members().empty() ? object : object.add_json("next", next.text());
}

// Each request runs some more of the ticks `from` to `to`, and gets the plot so far.
JsonObject show_history(const Question& question) {
    ExploredRun& run = question.run();
    const Place place{run.at(question.tick()), question.text("row"), question.text("path")};
    const std::uint64_t from =
        std::clamp(question.number("from"), run.replay().first_tick(), run.last_tick());
    const std::uint64_t to = std::clamp(question.number("to", INT64_MAX), from, run.last_tick());
    auto& [subject, playback, series, categories] = run.search(
        "history", join({question.text("row"), question.text("path"), std::to_string(from)}, "\n"));
    if (series.points.empty()) {
        run.seek(playback, from);
    }
    bool is_done = false;
    for (const TimeSlice slice; !is_done && !slice.is_over();) {
        if (series.points.empty() ||
            series.points.back().x != static_cast<double>(playback.tick())) {
            const World& world = playback.sim().world();
            series.add(playback.tick(), height_of(world, place.value_in(world), categories));
        } else {
            is_done = playback.tick() >= to || playback.next() == nullptr;
        }
    }
    run.note_fault(playback);
    if (series.points.size() > MetricHistory::max_points) {
        series = series.thinned(MetricHistory::max_points / 20);
    }
    const Plot plot{
        "series",
        "",
        {"tick"},
        {question.text("path"), categories},
        {series.thinned(Plot::width, static_cast<double>(from), static_cast<double>(to))}};
    return JsonObject{}
        .add("done", is_done)
        .add("has_values", series.has_values())
        .add_json("plot", plot.document().text());
}

}  // namespace takt::frontend
