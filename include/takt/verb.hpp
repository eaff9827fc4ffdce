#pragma once

#include <cstdint>

namespace takt {

/// What an update does. Each verb is a member function of `UpdateSet`.
enum class Verb : std::uint8_t {
    add,
    subtract,
    set,
    insert,
    remove,
    spawn,
    destroy,
    require,
    require_unchanged,
    emit,
    apply,
};

/// How `UpdateSet::require` compares a staged value with the one given.
///
///     set.require(ann, &Purse::coins, takt::Is::at_least, 60, "not enough coins");
enum class Is : std::uint8_t { equal, not_equal, below, at_most, above, at_least };

}  // namespace takt
