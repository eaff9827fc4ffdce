#pragma once

#include <takt/ledger.hpp>

namespace takt::ledger {

/// The staged holdings of one asset. Money is in each account's own row, so a payment takes
/// constant time. Goods are in a table, so an account uses memory only for the goods that it has.
///
/// A function that returns false has rejected the set.
class Holdings {
public:
    Holdings(Staged& staged, const std::string& asset) : staged_{staged}, asset_{asset} {}

    /// Adds to the balance and the held amount. Rejects a decrease beyond the credit limit.
    [[nodiscard]] bool change(Entity account, Amount balance, Amount held = 0) const;

    [[nodiscard]] bool set_credit(Entity account, Amount limit) const;

private:
    [[nodiscard]] bool change_row(Entity account, Amount balance, Amount held) const;
    [[nodiscard]] bool refuse_overdraft(Amount credit) const;

    template <class Edit>
    bool edit(Entity account, const Edit& edit_row) const;

    Staged& staged_;
    const std::string& asset_;
};

/// Returns whether an account has no balance, debt or held money, and no row of goods.
bool is_empty(const Reader& world, Entity account);

}  // namespace takt::ledger
