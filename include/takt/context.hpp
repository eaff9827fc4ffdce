#pragma once

#include <takt/random.hpp>
#include <takt/reader.hpp>
#include <takt/stage.hpp>
#include <takt/update_set.hpp>

#include <optional>

namespace takt {
namespace detail {

struct Moment;
struct Rule;
class DrawCounts;

/// Which rule is running, when, and for whom.
struct Invocation {
    const Moment* moment;
    const Rule* rule;
    const Rule* origin;  ///< Of the set that the rule works on; else the rule itself.
    Entity entity{};
    Lane* lane = nullptr;          ///< Null for a rule that may not propose.
    DrawCounts* counts = nullptr;  ///< If set, gives `number` at the first draw.
    std::uint32_t number = 0;
    std::uint32_t task = UINT32_MAX;  ///< If set, it keys the draws in place of the entity.
};

class ContextAccess;

}  // namespace detail

/// What a rule sees of the simulation while it runs. Systems, agents, providers, translators,
/// resolvers and handlers read the stage's snapshot through it; the others read the staged state.
///
///     schedule.system("rain", takt::Stage::update, [](takt::Context& ctx) {
///         ctx.propose().add(takt::resource, &Lake::depth, ctx.rng().uniform(0, 3));
///     });
class Context : public Reader {
public:
    /// The stage that is running.
    [[nodiscard]] const Stage& stage() const;

    /// The step in the fixed loop, and the tick's elapsed time in every other stage.
    [[nodiscard]] Duration elapsed() const;

    /// As `Simulation::step_fraction` will be after this tick. In the fixed loop it is 0.
    [[nodiscard]] double step_fraction() const;

    /// The entity that an `each` or an agent is running for, or the actor behind an action,
    /// operation or event. Null if there is none.
    [[nodiscard]] Entity entity() const { return call_.entity; }

    /// The random stream of this call. No other rule, entity, task or call shares or shifts it.
    Rng& rng() {
        if (!rng_) {
            start_rng();
        }
        return *rng_;
    }

    /// A stream for your own key in place of the entity. The same key starts the same stream again.
    [[nodiscard]] Rng rng(std::uint64_t key);

    /// Opens an update set whose actor is `entity()`. Only systems, agents and handlers propose;
    /// of a pipeline, only its scatter.
    UpdateSet propose() { return propose(call_.entity); }

    /// Opens an update set on behalf of `actor`.
    UpdateSet propose(Entity actor) {
        if (call_.lane == nullptr) [[unlikely]] {
            throw_cannot_propose();
        }
        return {*call_.lane, call_.lane->open(id_, actor, priority_), id_, access_};
    }

    /// Only the engine makes one.
    inline Context(const detail::Shared<detail::WorldData>& world, const detail::Invocation& call);

private:
    friend detail::ContextAccess;

    struct ProviderView {
        const detail::Rule* provider = nullptr;
        detail::FoundView view;
    };

    void start_rng();
    [[nodiscard]] Rng stream(std::uint64_t domain, std::uint64_t key);
    [[noreturn]] void throw_cannot_propose() const;

    detail::Invocation call_;
    const detail::Access* access_;
    detail::RuleId id_;
    std::int32_t priority_;
    std::uint32_t actions_ = 0;
    std::optional<Rng> rng_;
    std::optional<std::array<ProviderView, 4>> providers_;  ///< By their ids, modulo 4.
};

}  // namespace takt
