#pragma once

#include "transaction/transaction.hpp"

namespace takt::detail {

/// Creates and destroys entities in the staged state.
/// Invariant: the index of a destroyed entity is not reused until the stage has committed.
class EntityAllocator {
public:
    explicit EntityAllocator(Transaction& transaction)
        : transaction_{transaction}, search_from_{transaction.staged().free_from} {}

    /// Creates an entity at the lowest free index. `name`, if not null, must be unused.
    Entity spawn(const std::string* name);

    /// Removes a living entity with all its rows.
    void destroy(Entity entity);

    /// Call this before the undo log is rolled back to `position`.
    void forget_from(std::size_t position);

    void commit();

    /// Call this between stages if the transaction's world has been replaced.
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
