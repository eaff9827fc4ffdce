// What happened in one tick, and the search for rejections in all of them.

#include "explorer/documents.hpp"
#include "input/place.hpp"

namespace takt::frontend {
namespace {

Author author_in(const Explanation& why) {
    return {why.stage, 0, why.origin, why.rule, why.where.file, why.where.line, why.actor};
}

JsonObject explanation_item(const World& world, const Explanation& why, const Cause& cause) {
    JsonObject item;
    item.add("reason", why.reason + (why.detail.empty() ? "" : ": " + why.detail))
        .add("code", why.code);
    add_entity(item, "actor", world, why.actor);
    add_cause(item, world, cause);
    add_rule(item, author_in(why));
    return item;
}

std::string searched_text(const World& world, const Explanation& why, const Cause& cause) {
    return join({why.reason, why.detail, why.rule, why.origin, to_string(why.code),
                 why.actor ? label_in(world, why.actor) : "", brief(world, cause.value)},
                " ");
}

JsonObject occurrence_item(const World& world, const TickTrace::Occurrence& occurrence) {
    JsonObject item;
    item.add("cause", brief(world, occurrence.value));
    add_entity(item, "actor", world, occurrence.actor);
    add_rule(item, occurrence);
    return item;
}

JsonObject action_item(const World& world, const TickTrace::Occurrence& action,
                       const Receipt& receipt) {
    return receipt.accepted
               ? occurrence_item(world, action).add("result", brief(world, receipt.result))
               : explanation_item(world, receipt, {Cause::Kind::action, action.value});
}

/// Lists the fields that a write changed, or the whole row if it came or went.
JsonObject change_item(const World& world, const Write& write) {
    const Address& row = write.address;
    std::vector<JsonObject> fields;
    const auto add = [&](const std::string& path, ValueView before, ValueView after) {
        JsonObject& field = fields.emplace_back().add("path", path);
        before ? field.add("before", brief(world, before)) : field;
        after ? field.add("after", brief(world, after)) : field;
    };
    const bool has_fields = write.before && write.after && write.after.kind() == Kind::record;
    for (std::size_t i = 0; has_fields && i != write.after.size(); ++i) {
        if (write.before.at(i) != write.after.at(i)) {
            add(row.type().name() + '.' + write.after.name_at(i), write.before.at(i),
                write.after.at(i));
        }
    }
    has_fields ? void() : add(row.type().name(), write.before, write.after);
    JsonObject item;
    item.add("row", row_text(row.entity(), row.key()))
        .add("key", brief(world, row.key()))
        .add_list("fields", fields, std::identity{});
    add_entity(item, "entity", world, row.entity());
    add_entity(item, "actor", world, write.actor);
    add_cause(item, world, write.cause);
    add_rule(item, write);
    return item;
}

/// Pages through the lists of one tick, by the request's `stage`, `search`, `list` and `from`.
class TickLists {
public:
    explicit TickLists(const Question& question)
        : question_{question}, words_{words_of(question.text("search"))} {}

    template <class IsInStage, class Text, class Item>
    void add(const char* name, std::size_t count, IsInStage is_in_stage, Text text_of,
             Item item_of) {
        const std::uint64_t from = question_.text("list") == name ? question_.number("from") : 0;
        std::vector<JsonObject> items;
        std::uint64_t total = 0;
        for (std::size_t i = 0; i != count; ++i) {
            if ((!question_.stage() || is_in_stage(i)) &&
                (words_.empty() || has_every_word(text_of(i), words_)) && total++ >= from &&
                items.size() != page_size) {
                items.push_back(item_of(i));
            }
        }
        lists.add_json(name, JsonObject{}
                                 .add("total", total)
                                 .add("from", from)
                                 .add_list("items", items, std::identity{})
                                 .text());
    }

    JsonObject lists;

private:
    const Question& question_;
    std::vector<std::string> words_;
};

}  // namespace

JsonObject show_stages(const Question& question) {
    return JsonObject{}.add_list(
        "stages", question.run().trace_of(question.tick()).stages,
        [](const TickTrace::StageEnd& end) {
            return JsonObject{}.add("name", end.stage).add("step", end.step);
        });
}

JsonObject show_tick(const Question& question) {
    const World world = question.world();
    const World before =
        question.run()
            .at(std::max(question.tick(), question.run().replay().first_tick() + 1) - 1)
            .sim()
            .world();
    // An entity that went in this tick has its name only in the world before it.
    const auto naming = [&](Entity entity) -> const World& {
        return !entity || world.alive(entity) ? world : before;
    };
    const TickTrace& trace = question.run().trace_of(question.tick());
    const TickReport& report = trace.report;
    const std::size_t at = question.stage().value_or(0);
    const auto is_its_stage = [&](const auto& item) {
        return item.stage == trace.stages[at].stage;
    };
    const auto text_of = [&](const Author& author, ValueView value) {
        return join({author.rule, author.actor ? label_in(naming(author.actor), author.actor) : "",
                     brief(world, value)},
                    " ");
    };
    TickLists all{question};
    all.add(
        "actions", trace.actions.size(),
        [&](std::size_t i) { return is_its_stage(trace.actions[i]); },
        [&](std::size_t i) {
            return text_of(trace.actions[i], trace.actions[i].value) + ' ' +
                   report.receipts[i].reason;
        },
        [&](std::size_t i) {
            return action_item(naming(trace.actions[i].actor), trace.actions[i],
                               report.receipts[i]);
        });
    for (const auto& [name, list] :
         {std::pair{"failures", &report.failures}, {"rejections", &report.rejections}}) {
        const std::vector<Explanation>& entries = *list;
        const auto cause = [&](std::size_t i) {
            return &entries == &report.rejections ? trace.rejections[i] : Cause{};
        };
        all.add(
            name, entries.size(), [&](std::size_t i) { return is_its_stage(entries[i]); },
            [&](std::size_t i) {
                return searched_text(naming(entries[i].actor), entries[i], cause(i));
            },
            [&](std::size_t i) {
                return explanation_item(naming(entries[i].actor), entries[i], cause(i));
            });
    }
    all.add(
        "events", trace.events.size(),
        [&](std::size_t i) {
            return trace.events[i].stage.empty() || is_its_stage(trace.events[i]);
        },
        [&](std::size_t i) { return text_of(trace.events[i], trace.events[i].value); },
        [&](std::size_t i) {
            return occurrence_item(naming(trace.events[i].actor), trace.events[i]);
        });
    all.add(
        "changes", trace.writes.size(),
        [&](std::size_t i) {
            return i < trace.stages[at].writes && (at == 0 || i >= trace.stages[at - 1].writes);
        },
        [&](std::size_t i) {
            const Write& write = trace.writes[i];
            const Address& row = write.address;
            return join({text_of(write, write.cause.value), row.type().name(),
                         row.entity() ? label_in(naming(row.entity()), row.entity())
                                      : brief(world, row.key())},
                        " ");
        },
        [&](std::size_t i) {
            const Write& write = trace.writes[i];
            return change_item(
                naming(write.actor && !world.alive(write.actor) ? write.actor
                                                                : write.address.entity()),
                write);
        });
    return all.lists;
}

// The search goes on from rejection number `skip` of tick `from`.
JsonObject search_rejections(const Question& question) {
    ExploredRun& run = question.run();
    const std::vector<std::string> words = words_of(question.text("search"));
    Playback& playback = run.search("rejections", "").playback;
    std::uint64_t tick = std::max(question.number("from"), run.replay().first_tick() + 1);
    std::size_t next = question.number("skip");
    std::vector<JsonObject> found;
    const TimeSlice slice;
    do {
        tick = run.survey().next_with_rejections(tick);
        if (tick > run.last_tick()) {
            break;
        }
        playback.tick() + 1 == tick && !playback.has_diverged() ? void()
                                                                : run.seek(playback, tick - 1);
        const World before = playback.sim().world();
        const TickTrace trace = playback.trace_next(Playback::Detail::causes).value_or(TickTrace{});
        run.note_fault(playback);
        for (; next < trace.rejections.size() && found.size() != page_size; ++next) {
            const Explanation& why = trace.report.rejections[next];
            const World& world = before.alive(why.actor) && !playback.sim().world().alive(why.actor)
                                     ? before
                                     : playback.sim().world();
            if (words.empty() ||
                has_every_word(searched_text(world, why, trace.rejections[next]), words)) {
                found.push_back(
                    explanation_item(world, why, trace.rejections[next]).add("tick", tick));
            }
        }
        if (next >= trace.rejections.size()) {
            ++tick;
            next = 0;
        }
    } while (found.size() != page_size && !slice.is_over());
    JsonObject object;
    object.add_list("items", found, std::identity{})
        .add("reached", std::min(tick, run.last_tick()));
    return tick > run.last_tick()
               ? object
               : object.add_json("next", JsonObject{}.add("from", tick).add("skip", next).text());
}

}  // namespace takt::frontend
