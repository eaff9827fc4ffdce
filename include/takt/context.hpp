#pragma once

#include <takt/random.hpp>
#include <takt/reader.hpp>
#include <takt/report.hpp>
#include <takt/stage.hpp>
#include <takt/update_set.hpp>

#include <optional>

namespace takt {
namespace detail {

struct StageContext;
struct Rule;
class DrawCounts;

/// Which rule is running, when, and for whom.
struct Invocation {
    const StageContext* stage_context;
    const Rule* rule;
    const Rule* origin;  ///< The proposer of the set being processed; otherwise `rule`.
    Entity entity{};
    ProposalBuffer* buffer = nullptr;  ///< Null for a rule that may not propose.
    DrawCounts* counts = nullptr;      ///< If set, supplies `number` at the first random draw.
    std::uint32_t number = 0;
    std::uint32_t task = UINT32_MAX;  ///< If set, keys the random draws in place of `entity`.
};

class ContextAccess;

}  // namespace detail

/// A running rule's view of the simulation. Systems, agents, providers, translators, resolvers and
/// handlers read the stage's snapshot through it. Other rules read the staged state.
///
///     schedule.system("rain", takt::Stage::update, [](takt::Context& ctx) {
///         ctx.propose().add(takt::resource, &Lake::depth, ctx.rng().uniform(0, 3));
///     });
class Context : public Reader {
public:
    /// Returns the stage that is running.
    [[nodiscard]] const Stage& stage() const;

    /// Returns the step length in the fixed loop, and the tick's elapsed time in any other stage.
    [[nodiscard]] Duration elapsed() const;

    /// Returns what `Simulation::step_fraction` will be after this tick, or 0 in the fixed loop.
    [[nodiscard]] double step_fraction() const;

    /// Returns the entity that an `each` or an agent is running for, or the actor of an action,
    /// operation or event. Returns null if there is none.
    [[nodiscard]] Entity entity() const { return call_.entity; }

    /// Returns this call's random stream, which no other rule, entity, task or call affects.
    Rng& rng() {
        if (!rng_) {
            start_rng();
        }
        return *rng_;
    }

    /// Returns a stream keyed by `key` rather than the entity. Reusing a key restarts its stream.
    [[nodiscard]] Rng rng(std::uint64_t key);

    /// Opens an update set whose actor is `entity()`. Only systems, agents and handlers may
    /// propose. In a pipeline, only the scatter may.
    UpdateSet propose() { return propose(call_.entity); }

    /// Opens an update set on behalf of `actor`.
    UpdateSet propose(Entity actor) {
        if (call_.buffer == nullptr) [[unlikely]] {
            throw_cannot_propose();
        }
        return detail::construct<UpdateSet>(
            *call_.buffer, call_.buffer->open(id_, actor, priority_), id_, access_);
    }

    /// Opens one set for each of `actors`, and applies one operation in it. `operations` points to
    /// as many values of the type `operation`, which lie side by side as in an array.
    ///
    ///     ctx.propose_each(payers, takt::type_of<Transfer>(), transfers.data());
    void propose_each(std::span<const Entity> actors, const Type& operation,
                      const void* operations);

    // The functions below are for rules over run-time types, which cannot take `Events`, `Receipts`
    // or `Given`, or return an action. Each throws `Error` unless the rule has declared its use.

    /// Returns the events that the system has not seen yet, oldest first. See
    /// `SystemBuilder::reads_events`.
    [[nodiscard]] std::vector<ValueView> events(const Type& event) const;

    /// Returns the receipts for this agent's last actions. See `SystemBuilder::reads_receipts`.
    [[nodiscard]] std::span<const AgentReceipt> receipts() const;

    /// Returns what the provider of `type` computes for `entity()`. See `SystemBuilder::given`.
    [[nodiscard]] Value given(const Type& type);

    /// Submits an action for this agent. See `SystemBuilder::acts`.
    void act(ValueView action);

protected:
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
    std::optional<std::array<ProviderView, 4>> providers_;  ///< Indexed by provider id modulo 4.
};

namespace detail {

/// The context that the engine makes for one call of a rule.
struct RuleContext : Context {
    [[gnu::always_inline]] RuleContext(const Shared<WorldData>& world, const Invocation& call)
        : Context{world, call} {}
};

}  // namespace detail

}  // namespace takt
