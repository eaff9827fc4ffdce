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

std::string new_token();

/// Returns a token that only those who know `secret` can work out, and that is always the same.
std::string token_derived_from(std::string_view secret, std::string_view match);

}  // namespace takt::frontend
