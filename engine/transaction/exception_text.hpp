#pragma once

#include "rules/rule_book.hpp"

#include <exception>
#include <new>
#include <string>

namespace takt::detail {

/// The text of the exception being handled. Running out of memory is no rule's failure, so that
/// exception flies on.
inline std::string exception_text() {
    try {
        throw;
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception& error) {
        return error.what();
    } catch (...) {
        return "an exception that is not a std::exception";
    }
}

/// The reason given for a throw. The exception's own text may differ between machines.
inline std::string threw_reason(const Rule& rule) {
    return label_of(rule) + " threw an exception";
}

}  // namespace takt::detail
