#pragma once

#include <takt/decimal.hpp>
#include <takt/simulation.hpp>

/// Money and goods that cannot be lost or forged. The ledger owns every balance, so only its
/// operations change them, and only `Issue` and `Retire` change how much there is.
///
///     takt::ledger::add(schedule, {"wheat"});
///     const auto farm = takt::ledger::open(sim, "farm", 100);
///     set.apply(takt::ledger::Issue{farm, 5, "wheat"});
///     set.apply(takt::ledger::Swap{{{farm, mill, 5, "wheat"}, {mill, farm, 20}}});
///
/// An asset is named by a string. The empty one, the default everywhere, is the ledger's money.
namespace takt::ledger {

/// Of money or a good, exact to 8 decimal places.
using Amount = Decimal<8>;

/// What an account has of one asset. As a component it is the account itself, and holds its money.
/// Anyone may create an empty one. It can be removed, or its entity destroyed, only if it has
/// nothing, owes nothing, and has no credit limit in a good.
struct Account {
    Amount balance{};  ///< Less what is held. Below zero, it is a debt.
    Amount held{};     ///< The sum of its holds.
    Amount credit{};   ///< How far below zero the balance may be taken.

    friend bool operator==(const Account&, const Account&) = default;
};
TAKT_DESCRIBE(Account, balance, held, credit)

/// Moves an amount above zero between two accounts.
struct Transfer {
    Entity from;
    Entity to;
    Amount amount;
    std::string asset{};
};
TAKT_DESCRIBE_AS(Transfer, "LedgerTransfer", from, to, amount, asset)

/// Several transfers as one. Only the net of each account must be covered, so their order does not
/// matter, and a ring of debts can be cleared with no money at all.
struct Swap {
    std::vector<Transfer> legs;
};
TAKT_DESCRIBE(Swap, legs)

/// Brings an amount into being. `Supply` counts it under `source`.
struct Issue {
    Entity to;
    Amount amount;
    std::string asset{};
    std::string source{};
};
TAKT_DESCRIBE(Issue, to, amount, asset, source)

/// Takes an amount out of being. `Supply` counts it under `sink`.
struct Retire {
    Entity from;
    Amount amount;
    std::string asset{};
    std::string sink{};
};
TAKT_DESCRIBE(Retire, from, amount, asset, sink)

/// Sets a credit limit. One below the present debt is allowed, and stops further spending.
struct SetCredit {
    Entity account;
    Amount limit;
    std::string asset{};
};
TAKT_DESCRIBE(SetCredit, account, limit, asset)

/// The number of a hold. None is 0, and none is used twice.
using HoldId = std::uint64_t;

/// Puts an amount in escrow: it is still the account's, but only `Release` can spend it. The result
/// is the `HoldId`.
struct Hold {
    Entity account;
    Amount amount;
    std::string asset{};
};
TAKT_DESCRIBE(Hold, account, amount, asset)

/// Pays out of a hold: by default all that is left, and back to its own account.
struct Release {
    HoldId hold = 0;
    Entity to{};
    std::optional<Amount> amount{};
};
TAKT_DESCRIBE(Release, hold, to, amount)

/// The key of `Goods`.
struct GoodOf {
    Entity account;
    std::string asset;
};
TAKT_DESCRIBE(GoodOf, account, asset)

/// What accounts have of every asset but money. There is no row where all is zero.
struct Goods : Table<Goods, GoodOf, Account> {};
TAKT_DESCRIBE(Goods)

/// What is left of each hold.
struct Holds : Table<Holds, HoldId, Hold> {};
TAKT_DESCRIBE(Holds)

/// The key of `Supply`.
struct Channel {
    std::string asset;
    std::string name;  ///< Of a source or sink.
};
TAKT_DESCRIBE(Channel, asset, name)

/// A row of `Supply`.
struct Flow {
    Amount issued{};
    Amount retired{};
};
TAKT_DESCRIBE(Flow, issued, retired)

/// All that has come from each source and gone into each sink.
struct Supply : Table<Supply, Channel, Flow> {};
TAKT_DESCRIBE(Supply)

/// Adds the system "ledger", for money and these goods. Its operations are not actions: a model
/// decides who may pay from which account.
void add(Schedule& schedule, std::vector<std::string> goods = {});

/// Spawns an entity with an account, and issues it `money` from the source "opening". An empty name
/// is no name. Throws `Error` if that is rejected.
Entity open(Simulation& sim, std::string_view name = {}, Amount money = 0);

/// The same for an entity that exists, or that `set` has spawned.
void open(UpdateSet& set, Entity entity, Amount money = 0);

/// What an account has of an asset. All zero if there is no such account.
Account holding(const Reader& world, Entity account, const std::string& asset = {});

/// The most that it can spend: its balance and its credit.
Amount available(const Reader& world, Entity account, const std::string& asset = {});

/// One asset, counted afresh from every account.
struct Audit {
    std::string asset;
    Amount issued{};
    Amount retired{};
    Amount balances{};  ///< Debts count against it.
    Amount held{};      ///< By the accounts' own count.
    Amount in_holds{};

    /// Whether nothing has been lost or forged.
    [[nodiscard]] bool ok() const {
        return balances + held == issued - retired && held == in_holds;
    }
};
TAKT_DESCRIBE(Audit, asset, issued, retired, balances, held, in_holds)

/// Money, and then by name each good that has been used.
std::vector<Audit> audit(const Reader& world);

}  // namespace takt::ledger
