#pragma once

#include <takt/value.hpp>

#include <functional>

namespace takt {
namespace detail {
class RuleBook;
}

/// Declares how a type differed in older saves. New fields, wider numbers and fields that became
/// optional need no migration. An entry is used only for saves that need it, so old entries can
/// stay. This handle is valid until its schedule is moved or assigned to.
///
///     schedule.migrate<Purse>().formerly("Wallet").renamed("gold", "coins").dropped("label");
class Migration {
public:
    /// Declares an earlier name of the type.
    Migration formerly(std::string name);

    /// Declares that a field or an enumerator was renamed. `to` is its current name.
    Migration renamed(std::string from, std::string to);

    /// Declares that a field was removed, so its stored values may be discarded.
    Migration dropped(std::string field);

    /// Converts a stored field that was removed or changed type. `convert` gets the stored value
    /// and the new record, whose other fields are already loaded. For a table, `field` is "key" or
    /// "value", and `now` is that part of the row. If `convert` throws, nothing is loaded.
    Migration converted(std::string field,
                        std::function<void(ValueView old, ValueRef now)> convert);

private:
    friend class Schedule;

    Migration(detail::RuleBook& book, Type type);

    detail::RuleBook* book_;
    std::size_t position_;
};

}  // namespace takt
