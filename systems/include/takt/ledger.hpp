#pragma once

#include <takt/decimal.hpp>
#include <takt/simulation.hpp>

/// Money and goods that cannot be lost or forged. The ledger owns every balance, so only its
/// operations change balances, and only `Issue` and `Retire` change the total supply.
///
///     takt::ledger::add(schedule, {"wheat"});
///     const auto farm = takt::ledger::open(sim, "farm", 100);
///     set.apply(takt::ledger::Issue{farm, 5, "wheat"});
///     set.apply(takt::ledger::Swap{{{farm, mill, 5, "wheat"}, {mill, farm, 20}}});
///
/// An asset is named by a string. The empty string, the default everywhere, means money.
namespace takt::ledger {

/// An amount of money or of a good, exact to 8 decimal places.
using Amount = Decimal<8>;

/// An account's holding of one asset. As a component, it makes its entity an account and holds the
/// money. Anyone may create an empty account. An account can be removed, or its entity destroyed,
/// only if it has nothing, owes nothing, and has no credit limit in a good.
struct Account {
    Amount balance{};  ///< Excludes `held`. A negative balance is a debt.
    Amount held{};     ///< The sum of the account's holds.
    Amount credit{};   ///< How far below zero the balance may be taken.

    friend bool operator==(const Account&, const Account&) = default;
};
TAKT_DESCRIBE(Account, balance, held, credit)

/// Moves a positive amount between two accounts.
struct Transfer {
    Entity from;
    Entity to;
    Amount amount;
    std::string asset{};
};
TAKT_DESCRIBE_AS(Transfer, "LedgerTransfer", from, to, amount, asset)

/// Makes several transfers atomically. Only each account's net change must be covered, so the order
/// does not matter, and a cycle of debts can be cleared with no money at all.
struct Swap {
    std::vector<Transfer> legs;
};
TAKT_DESCRIBE(Swap, legs)

/// One recipient of a `Split`.
struct Share {
    Entity to;
    Amount weight = 1;
};
TAKT_DESCRIBE_AS(Share, "LedgerShare", to, weight)

/// Pays out exactly `amount`, in proportion to the weights. Each share is rounded down to `places`
/// decimal places, and what is left goes, one smallest unit each, to the shares that lost the most
/// by that rounding, with ties to the earlier share. An amount, weight or share of zero is allowed,
/// and the payer keeps a share of its own. Returns the shares' amounts, as a `std::vector<Amount>`.
///
///     set.apply(Split{firm, 200, {{ann}, {bob}, {cy}}, {}, 2});  // 66.67, 66.67 and 66.66
struct Split {
    Entity from;
    Amount amount;
    std::vector<Share> shares;
    std::string asset{};
    std::int32_t places = Amount::places;
};
TAKT_DESCRIBE_AS(Split, "LedgerSplit", from, amount, shares, asset, places)

/// Creates an amount in an account. `Supply` records it under `source`.
struct Issue {
    Entity to;
    Amount amount;
    std::string asset{};
    std::string source{};
};
TAKT_DESCRIBE(Issue, to, amount, asset, source)

/// Destroys an amount from an account. `Supply` records it under `sink`.
struct Retire {
    Entity from;
    Amount amount;
    std::string asset{};
    std::string sink{};
};
TAKT_DESCRIBE(Retire, from, amount, asset, sink)

/// Sets a credit limit. A limit below the current debt is allowed, and stops further spending.
struct SetCredit {
    Entity account;
    Amount limit;
    std::string asset{};
};
TAKT_DESCRIBE(SetCredit, account, limit, asset)

/// Identifies a hold. Ids are never 0, and are never reused.
using HoldId = std::uint64_t;

/// Puts an amount in escrow: the account still owns it, but only `Release` can spend it. Returns
/// the `HoldId`.
struct Hold {
    Entity account;
    Amount amount;
    std::string asset{};
};
TAKT_DESCRIBE(Hold, account, amount, asset)

/// Pays out of a hold. By default, the whole remainder goes back to the hold's own account.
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

/// The accounts' holdings of every asset except money. A holding that is all zero has no row.
struct Goods : Table<Goods, GoodOf, Account> {};
TAKT_DESCRIBE(Goods)

/// The remaining amount of each hold.
struct Holds : Table<Holds, HoldId, Hold> {};
TAKT_DESCRIBE(Holds)

/// The key of `Supply`.
struct Channel {
    std::string asset;
    std::string name;  ///< The name of a source or sink.
};
TAKT_DESCRIBE(Channel, asset, name)

/// A row of `Supply`.
struct Flow {
    Amount issued{};
    Amount retired{};
};
TAKT_DESCRIBE(Flow, issued, retired)

/// The totals issued from each source and retired to each sink.
struct Supply : Table<Supply, Channel, Flow> {};
TAKT_DESCRIBE(Supply)

/// Adds the system "ledger", for money and these goods. Its operations are not actions: a model
/// decides who may pay from which account.
void add(Schedule& schedule, std::vector<std::string> goods = {});

/// Spawns an entity with an account, and issues it `money` from the source "opening". If `name` is
/// empty, the entity is unnamed. Throws `Error` if the edit is rejected.
Entity open(Simulation& sim, std::string_view name = {}, Amount money = 0);

/// Opens an account with `money` for an entity that exists, or that `set` has spawned.
void open(UpdateSet& set, Entity entity, Amount money = 0);

/// Returns an account's holding of an asset, or all zeros if there is no such account.
Account holding(const Reader& world, Entity account, const std::string& asset = {});

/// Returns the most that an account can spend: its balance plus its credit.
Amount available(const Reader& world, Entity account, const std::string& asset = {});

/// The totals for one asset, recounted from every account.
struct Audit {
    std::string asset;
    Amount issued{};
    Amount retired{};
    Amount balances{};  ///< Debts count as negative.
    Amount held{};      ///< The sum of `Account::held`.
    Amount in_holds{};

    /// Returns true if nothing has been lost or forged.
    [[nodiscard]] bool ok() const {
        return balances + held == issued - retired && held == in_holds;
    }
};
TAKT_DESCRIBE(Audit, asset, issued, retired, balances, held, in_holds)

/// Returns the audit of money, followed by that of each good that has been used, sorted by name.
std::vector<Audit> audit(const Reader& world);

}  // namespace takt::ledger
