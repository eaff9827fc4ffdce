#pragma once

#include <takt/random.hpp>

#include <string>

namespace takt::frontend {

// Both functions use the system's cryptographically secure generator.
std::string random_hex(std::size_t bytes);
Seed random_seed();

/// Returns the BLAKE2b hash. A token is long and random, so it needs no salt, and the time taken to
/// compare hashes reveals nothing.
std::string hash_of_token(std::string_view token);

}  // namespace takt::frontend
