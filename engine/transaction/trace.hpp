#pragma once

#include "transaction/causes.hpp"
#include "transaction/owned_update.hpp"
#include "transaction/stage_context.hpp"
#include "transaction/transaction.hpp"

namespace takt::detail {

/// Says when a write was made, and by which rule. The strings point into a plan or a file section.
struct Attribution {
    std::uint64_t run = 0;   ///< Counts the stages that have run since the trace was cleared.
    std::uint64_t rank = 0;  ///< The order in that stage: rewrites in plan order, then sets.
    std::string_view stage;
    std::uint64_t step = 0;
    std::string_view origin;
    std::string_view author;
    std::string_view file;
    std::uint32_t line = 0;
    Entity actor;
};

Author author_of(const Attribution& by);

inline constexpr std::uint64_t first_set_rank = std::uint64_t{1} << 32U;

/// The `tag` of a `TracedWrite` that is an event rather than a row.
inline constexpr StoreTag event_tag = 4;

/// One change to a row, or an event that some rule will receive. An empty value means no row.
struct TracedWrite {
    Attribution attribution;
    Type type;
    StoreTag tag = 0;
    Entity entity;
    Value key;
    Value before;
    Value after;
    std::shared_ptr<const Cause> cause{};  ///< Only from a trace that explains.
};

/// The text of one proposed update, or of a set's rejection.
struct TracedUpdate {
    Attribution attribution;
    std::string text;
};

/// Records which rule made each write, to explain a value or to find where two runs diverge.
/// Tracing is off by default.
class Trace {
public:
    /// If `with_updates` is true, proposals and rejections are recorded as well as writes.
    explicit Trace(bool with_updates) : with_updates_{with_updates} {}

    /// One row, by the name of its type. With no name, it is no row at all.
    struct Focus {
        std::string type{};
        StoreTag tag = 0;
        std::uint32_t index = 0;
        std::function<bool(ValueView)> is_key{};

        [[nodiscard]] bool watches(const Store& store) const {
            return store.tag == tag && store.type.name() == type;
        }
        [[nodiscard]] bool watches(const Store& store, RowId row) const {
            return row.key == nullptr ? row.index == index
                                      : is_key(view_of(*info_of(store.type).key, row.key));
        }
    };

    /// Also records causes. With a focus, the only writes recorded are those to its row. Without
    /// one, every event is recorded, and the world is kept after each stage.
    void explain(std::optional<Focus> focus) {
        causes_ = std::make_unique<Causes>();
        focus_ = std::move(focus);
    }

    void clear();

    /// Adds the writes of a trace that began where this one ends.
    void append(Trace&& later);

    using Size = std::pair<std::size_t, std::uint64_t>;

    /// To forget a tick that was undone, pass `truncate` the `size` from before that tick.
    [[nodiscard]] Size size() const { return {writes.size(), run_}; }
    void truncate(Size size) {
        writes.resize(size.first);
        run_ = size.second;
    }

    /// Notes what a set was made for. `value` must last until the commit.
    void made(const SetRecord& set, Cause::Kind kind, ValueView value) {
        causes_ ? causes_->note(set, kind, value) : void();
    }

    /// Notes the set behind an entry of the tick's `rejections`.
    void reported(const SetRecord& set, std::size_t entry);

    // Called by the validator, in this order for each round.
    void proposed(const StageContext& stage_context, std::span<SetRecord* const> sets);
    void applying(const StageContext& stage_context, const SetRecord& set, UpdateRecord& update,
                  bool by_acceptor, std::size_t log_size);
    void emitting(const StageContext& stage_context, const SetRecord& set,
                  const UpdateRecord& update);
    void judged(const StageContext& stage_context, const SetRecord& set, std::size_t log_size);

    /// To forget a refused operation, pass `rolled_back` the `event_count` from before it.
    [[nodiscard]] std::size_t event_count() const { return events_.size(); }
    void rolled_back(std::size_t log_size, std::size_t events);

    /// Derives the stage's writes from the undo log and rewrites. Call this before the commit.
    void committing(const StageContext& stage_context, const Transaction& transaction);

    void committed(const StageContext& stage_context, const World& world);

    std::vector<TracedWrite> writes;
    std::vector<Cause> rejections;
    std::vector<TickTrace::StageEnd> stage_ends;
    std::vector<TracedUpdate> updates;
    std::vector<std::shared_ptr<const Plan>>
        earlier_plans;  ///< Keeps strings from before a reload alive.

private:
    /// From `position` on, the undo log holds the writes of this update.
    struct Mark {
        std::size_t position;
        RuleId author;
        std::uint64_t rank;
        const UpdateRecord* operation;  ///< The set's own operation that the update is part of.
    };

    [[nodiscard]] Attribution attribution(const StageContext& stage_context, RuleId origin,
                                          RuleId author, Entity actor, std::uint64_t rank) const;
    void note(const Attribution& by, const WorldData& world, Slot slot, RowId row,
              const void* before, Value after);
    [[nodiscard]] std::vector<const UndoEntry*> watched_entries(const UndoLog& log,
                                                                const WorldData& world) const;
    void rewind_sets(const StageContext& stage_context, const UndoLog& log,
                     std::span<const UndoEntry* const> entries, WorldData& world);
    void rewind_rewrite(const Attribution& by, const StagedRewrite& rewrite, WorldData& world);

    bool with_updates_;
    std::unique_ptr<Causes> causes_;
    std::optional<Focus> focus_;
    std::uint64_t run_ = 0;
    std::uint64_t sets_ = 0;
    std::vector<Mark> marks_;
    const UpdateRecord* operation_ = nullptr;
    std::vector<std::pair<Attribution, ValueView>> events_;
};

}  // namespace takt::detail
