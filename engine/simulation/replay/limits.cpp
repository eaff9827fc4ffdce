#include "simulation/replay/limits.hpp"

#include "persistence/blocks.hpp"
#include "persistence/value_reader.hpp"
#include "platform/child_process.hpp"

#include <spdlog/fmt/fmt.h>

namespace takt {

// These are described so that a child process can send them back.
TAKT_DESCRIBE(Difference, type, entity, row, field, first, second)
TAKT_DESCRIBE(Author, stage, step, system, rule, file, line, actor)
TAKT_DESCRIBE(Divergence, tick, knows_inputs, inputs, types, author, fields, fields_tick,
              unlisted_fields, suspects)

namespace detail {
namespace {

enum class Answer : std::uint8_t { comparison, error, cut_off };

template <class Visit>
void visit_plain_fields(Comparison& result, const Visit& visit) {
    std::int64_t elapsed = result.elapsed.count();
    visit(result.ticks, result.hash, result.divergence, result.defect, result.rule_differences,
          result.builds, result.is_cut_off, result.refusal, elapsed);
    result.elapsed = Duration{elapsed};
}

std::string answer_of(const std::function<Comparison()>& work) {
    Encoder out;
    try {
        Comparison result = work();
        out.fixed(Answer::comparison);
        visit_plain_fields(result, [&]<class... T>(const T&... fields) {
            (out.value(info_of<T>(), &fields), ...);
        });
        for (const Value& metric : result.metrics) {
            out.byte(metric ? 1 : 0);
            if (metric) {
                out.typed_value(metric);
            }
        }
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception& error) {
        out.clear();
        out.fixed(dynamic_cast<const CutOff*>(&error) != nullptr ? Answer::cut_off : Answer::error);
        out.text(error.what());
    }
    return std::string{out.bytes()};
}

Comparison read_answer(std::string_view bytes) {
    ValueReader in{nullptr};
    in.open(bytes, "a verdict", 0);
    if (const auto answer = in.fixed<Answer>(); answer != Answer::comparison) {
        const std::string message{in.text()};
        answer == Answer::cut_off ? throw CutOff{message} : throw Error{message};
    }
    Comparison result;
    visit_plain_fields(result, [&]<class... T>(T&... fields) {
        ((fields = in.value(info_of<T>(), info_of<T>()).template as<T>()), ...);
    });
    while (in.left() != 0) {
        result.metrics.push_back(in.flag() ? in.typed_value(true) : Value{});
    }
    return result;
}

Comparison refused_for(std::string cause) {
    Comparison result;
    result.refusal = std::move(cause);
    return result;
}

}  // namespace

Comparison check_within(const ReplayLimits& limits, unsigned threads,
                        const std::function<Archive()>& open,
                        const std::function<Comparison(const Archive&, unsigned threads)>& check) {
    const bool is_apart = limits.time != Duration::zero() || limits.memory != 0;
    const auto work = [&] {
        const Archive replay = open();
        const std::uint64_t ticks = replay.last_tick() - replay.first_tick();
        return limits.ticks != 0 && ticks > limits.ticks
                   ? refused_for(
                         fmt::format("it has {} ticks, over the limit of {}", ticks, limits.ticks))
                   : check(replay, is_apart ? 1 : threads);
    };
    if (!is_apart) {
        return work();
    }
    const platform::ChildResult child =
        platform::run_in_child([&] { return answer_of(work); }, limits.time, limits.memory);
    switch (child.end) {
        case platform::ChildResult::End::finished:
            return read_answer(child.bytes);
        case platform::ChildResult::End::out_of_time:
            return refused_for(fmt::format("it takes more time than the limit of {} seconds",
                                           std::chrono::duration<double>{limits.time}.count()));
        case platform::ChildResult::End::out_of_memory:
            return refused_for(limits.memory == 0
                                   ? "it takes more memory than there is"
                                   : fmt::format("it takes more memory than the limit of {} bytes",
                                                 limits.memory));
        default:
            return refused_for("the process that ran it crashed or was killed");
    }
}

}  // namespace detail
Comparison verify(const std::string& path, const std::function<Schedule(const Archive&)>& rules_for,
                  const ReplayLimits& limits, unsigned threads) {
    return detail::check_within(
        limits, threads, [&] { return Archive::open(path); },
        [&](const Archive& replay, unsigned allowed) {
            return verify(replay, rules_for(replay), {.threads = allowed});
        });
}

}  // namespace takt
