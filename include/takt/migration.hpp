#pragma once

#include <takt/value.hpp>

#include <functional>

namespace takt {
namespace detail {
class RuleBook;
}

/// Says how one type differed in older saves. New fields, wider numbers and a field that has become
/// optional need none of this. Each entry is used only for a save that needs it, so they can all
/// stay. Good for as long as its schedule is not moved or copied over.
///
///     schedule.migrate<Purse>().formerly("Wallet").renamed("gold", "coins").dropped("label");
class Migration {
public:
    /// The type had another name.
    Migration formerly(std::string name);

    /// A field, or a value of an enumeration, had another name. `to` is the one that it has today.
    Migration renamed(std::string from, std::string to);

    /// A field is gone, and what it held may be thrown away.
    Migration dropped(std::string field);

    /// A stored field that is gone, or has another type, is handed to `convert`, with the record
    /// whose other fields have been. For a table, `field` is "key" or "value", and `now` is that
    /// part. If `convert` throws, nothing is loaded.
    Migration converted(std::string field,
                        std::function<void(ValueView old, ValueRef now)> convert);

private:
    friend class Schedule;

    Migration(detail::RuleBook& book, Type type);

    detail::RuleBook* book_;
    std::size_t position_;
};

}  // namespace takt
