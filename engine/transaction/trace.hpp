#pragma once

#include "transaction/deed.hpp"
#include "transaction/moment.hpp"
#include "transaction/transaction.hpp"

namespace takt::detail {

/// When something was done, and by whom. The texts are views of a plan, or of a file's section.
struct Credit {
    std::uint64_t run = 0;   ///< Counts the stages that have run since the trace was cleared.
    std::uint64_t rank = 0;  ///< Within that stage: rewrites in plan order, then sets in theirs.
    std::string_view stage;
    std::uint64_t step = 0;
    std::string_view origin;
    std::string_view author;
    std::string_view file;
    std::uint32_t line = 0;
    Entity actor;
};

inline constexpr std::uint64_t first_set_rank = std::uint64_t{1} << 32U;

/// Stands for an event among the tags of rows.
inline constexpr StoreTag event_tag = 4;

/// One change to one row, or an event that a rule will get. An empty value is an absent row.
struct TracedWrite {
    Credit credit;
    Type type;
    StoreTag tag = 0;
    Entity entity;
    Value key;
    Value before;
    Value after;
};

/// One update as it was proposed, or how a set was judged.
struct TracedDeed {
    Credit credit;
    std::string text;
};

/// Notes who did what, to find where two runs part. Nothing is noted unless one is attached.
class Trace {
public:
    /// With `with_deeds`, it notes proposals and verdicts as well as writes.
    explicit Trace(bool with_deeds) : with_deeds_{with_deeds} {}

    void clear();

    /// Adds the writes of a trace that began where this one ends.
    void append(Trace&& later);

    using Size = std::pair<std::size_t, std::uint64_t>;

    /// Forgets a tick that was undone, given the `size` from before it.
    [[nodiscard]] Size size() const { return {writes.size(), run_}; }
    void truncate(Size size) {
        writes.resize(size.first);
        run_ = size.second;
    }

    // Called by the validator, in this order for each round.
    void proposed(const Moment& moment, std::span<SetRecord* const> sets);
    void applying(const Moment& moment, const SetRecord& set, UpdateRecord& update,
                  bool by_acceptor, std::size_t log_size);
    void emitting(const Moment& moment, const SetRecord& set, const UpdateRecord& update);
    void judged(const Moment& moment, const SetRecord& set, std::size_t log_size);

    /// Forgets what a refused operation did, given the `event_count` from before it.
    [[nodiscard]] std::size_t event_count() const { return events_.size(); }
    void rolled_back(std::size_t log_size, std::size_t events);

    /// Works out the stage's writes. Call before the transaction commits.
    void committing(const Moment& moment, const Transaction& transaction);

    std::vector<TracedWrite> writes;
    std::vector<TracedDeed> deeds;
    std::vector<std::shared_ptr<const Plan>>
        earlier_plans;  ///< Which credits from before a reload view.

private:
    /// From `position` on, the undo log holds the writes of this update.
    struct Mark {
        std::size_t position;
        RuleId author;
        std::uint64_t rank;
    };

    [[nodiscard]] Credit credit(const Moment& moment, RuleId origin, RuleId author, Entity actor,
                                std::uint64_t rank) const;
    void note(const Credit& by, const WorldData& world, Slot slot, RowId row, const void* before,
              Value after);
    void rewind_sets(const Moment& moment, const UndoLog& log, WorldData& world);
    void rewind_rewrite(const Credit& by, const StagedRewrite& rewrite, WorldData& world);

    bool with_deeds_;
    std::uint64_t run_ = 0;
    std::uint64_t sets_ = 0;
    std::vector<Mark> marks_;
    std::vector<std::pair<Credit, ValueView>> events_;
};

}  // namespace takt::detail
