// Libraries that are loaded only when an option needs them. Linking libpq and José, with all that
// they bring along, would double the time that every command takes to start, and add 8 MB to its
// memory.

#pragma once

#include <takt/platform.hpp>

/// Evaluates to a pointer to a C function, which has been declared but is not linked.
#define TAKT_ON_DEMAND(library, function)                                                  \
    ([] {                                                                                  \
        static void* const found = ::takt::platform::library_function(library, #function); \
        return reinterpret_cast<decltype(&::function)>(found);                             \
    }())
