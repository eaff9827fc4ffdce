#pragma once

#include <takt/random.hpp>

#include <string>

namespace takt::detail {

// From the system's secure source.
std::string random_hex(std::size_t bytes);
Seed random_seed();

/// BLAKE2b. A token is long and random, so it needs no salt, and comparing these gives nothing away
/// by its timing.
std::string hash_of_token(std::string_view token);

}  // namespace takt::detail
