#pragma once

#include "transaction/transaction.hpp"

namespace takt::detail {

/// The short way through validation, for the commonest set: only adds and subtracts on components.
/// It only ever accepts. At anything else, a failing check included, it takes back what it did and
/// leaves the set to the Validator, so every rejection is decided and explained in one place.
class QuickSums {
public:
    QuickSums(Transaction& transaction, const Plan& plan)
        : transaction_{transaction}, plan_{plan} {}

    /// Accepts sets from the start of `sets` for as long as it can, and gives how many.
    std::size_t accept_leading(std::span<SetRecord* const> sets);

    /// A quick test, to spare the call.
    static bool may_accept(const SetRecord& set) {
        return set.first == nullptr || is_sum(*set.first);
    }

private:
    static constexpr std::size_t max_unchecked = 32;

    static bool is_sum(const UpdateRecord& update) {
        return update.verb <= Verb::subtract && update.mode.role == Role::component &&
               !update.mode.erased;
    }

    /// A component that is ready to be written. Good only within one `accept_leading`.
    struct Open {
        const TypeInfo* type = nullptr;
        const TypeRules* rules = nullptr;
        Column::Block* blocks = nullptr;
        std::size_t block_count = 0;
        std::size_t row_size = 0;
        Slot slot = no_slot;
        bool owned = false;
        const Rule* lone_invariant = nullptr;  ///< Its only one, if that takes nothing else.
    };

    /// Left uninitialised, so its entity is plain bits.
    struct Written {
        const TypeRules* rules;
        const Rule* lone_invariant;
        const void* row;
        std::uint64_t entity_bits;
    };

    void open(const TypeInfo& type);
    void prefetch(const SetRecord& set) const;
    [[nodiscard]] std::byte* writable_row(const UpdateRecord& update) const;
    bool accept(const SetRecord& set);
    [[nodiscard]] bool invariants_hold(const Written& written) const;

    Transaction& transaction_;
    const Plan& plan_;
    const Column* generations_ = nullptr;  ///< Null while no entity has ever been destroyed.
    Open column_;
    boost::container::small_vector<Open, 4> opened_;
};

}  // namespace takt::detail
