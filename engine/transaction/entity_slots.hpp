#pragma once

#include "transaction/transaction.hpp"

namespace takt::detail {

/// Creates and destroys entities in the staged state.
/// Invariant: an index that is destroyed in a stage is not handed out again until it has committed.
class EntitySlots {
public:
    explicit EntitySlots(Transaction& transaction)
        : transaction_{transaction}, search_from_{transaction.staged().free_from} {}

    /// Takes the lowest free index. `name`, if any, must be unused.
    Entity spawn(const std::string* name);

    /// Removes a living entity with all its rows.
    void destroy(Entity entity);

    /// Call before the log is undone from `position` on.
    void forget_from(std::size_t position);

    void commit();

    /// Between stages, when the transaction's world has been replaced.
    void rebind() { search_from_ = transaction_.staged().free_from; }

private:
    [[nodiscard]] bool dying(std::uint32_t index) const {
        return index / page_slots < dying_.size() &&
               dying_[index / page_slots].test(index % page_slots);
    }
    [[nodiscard]] std::uint32_t lowest_free() const;

    Transaction& transaction_;
    std::uint32_t search_from_;
    std::vector<Mask> dying_;
    std::vector<std::uint32_t> destroyed_;
};

}  // namespace takt::detail
