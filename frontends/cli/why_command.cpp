#include "cli/commands.hpp"
#include "input/explaining.hpp"
#include "input/place.hpp"

#include <ostream>

namespace takt::frontend {
namespace {

std::string value_text(const World& world, ValueView value) {
    return value ? escape_controls(spelled_out(world, value)) : "(none)";
}

void print_write(std::ostream& out, const World& world, const Write& write) {
    out << "tick " << write.tick << ": " << value_text(world, write.before) << " -> "
        << value_text(world, write.after) << '\n';
    const auto line = [&](std::string label, const std::string& text) {
        label += ": ";
        label.resize(std::max<std::size_t>(label.size(), 8), ' ');
        out << "  " << label << escape_controls(text) << '\n';
    };
    const std::string source = source_text(write.file, write.line);
    line("rule", in_quotes(write.rule) + (source.empty() ? "" : " at " + source));
    line("stage", write.stage + (write.step == 0 ? "" : ", step " + std::to_string(write.step)) +
                      (write.system == write.rule ? "" : ", from " + in_quotes(write.system)));
    write.actor ? line("actor", label_in(world, write.actor)) : void();
    if (write.cause.value) {
        line(word_for(write.cause.kind), spelled_out(world, write.cause.value));
    }
}

}  // namespace

int explain_value(const ModelFinder& models, const WhyArguments& arguments,
                  const Console& console) {
    const Archive replay = Archive::open(arguments.replay);
    Playback playback{replay, models.require_maker_of(replay).rules()};
    try {
        playback.seek(arguments.options.tick.value_or(replay.last_tick()));
        const World world = playback.sim().world();
        const Place place{playback, arguments.path ? arguments.row : "",
                          arguments.path.value_or(arguments.row)};
        const std::vector<Write> writes = place.why(playback, arguments.options);
        for (const Write& write : writes) {
            const World naming = world_naming(write, world, playback);
            arguments.json ? void(console.out << write_document(naming, write).text() << '\n')
                           : print_write(console.out, naming, write);
        }
        if (writes.empty() && !place.value_in(world)) {
            console.err << "warning: no such value exists in any tick up to " << world.tick()
                        << ", so check its key, id or index\n";
        } else if (!arguments.json && writes.size() < arguments.options.limit) {
            console.out << "tick " << replay.first_tick() << ": "
                        << value_text(world, writes.empty() ? place.value_in(world)
                                                            : ValueView{writes.back().before})
                        << ", where the replay starts\n";
        }
    } catch (const Diverged& error) {
        console.err << "takt: " << valid_utf8(error.what()) << '\n';
        return 1;
    }
    if (!replay.defect().empty()) {
        console.err << "warning: " << replay.defect() << '\n';
    }
    return 0;
}

}  // namespace takt::frontend
