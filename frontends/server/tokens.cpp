#include "server/tokens.hpp"

#include <takt/error.hpp>

#include <sodium.h>

#include <vector>

namespace takt::frontend {
namespace {

void start_sodium() {
    static const bool started = ::sodium_init() >= 0;
    if (!started) {
        throw Error{"libsodium cannot start"};
    }
}

constexpr std::size_t bytes_in_a_token = 20;

std::string hex_of(const void* bits, std::size_t bytes) {
    std::string hex(2 * bytes, '\0');
    ::sodium_bin2hex(hex.data(), hex.size() + 1, static_cast<const unsigned char*>(bits), bytes);
    return hex;
}

}  // namespace

std::string random_hex(std::size_t bytes) {
    start_sodium();
    std::vector<unsigned char> bits(bytes);
    ::randombytes_buf(bits.data(), bytes);
    return hex_of(bits.data(), bytes);
}

Seed random_seed() {
    start_sodium();
    Seed seed;
    ::randombytes_buf(&seed, sizeof seed);
    return seed;
}

std::string hash_of_token(std::string_view token) {
    start_sodium();
    std::string hash(crypto_generichash_BYTES, '\0');
    ::crypto_generichash(reinterpret_cast<unsigned char*>(hash.data()), hash.size(),
                         reinterpret_cast<const unsigned char*>(token.data()), token.size(),
                         nullptr, 0);
    return hash;
}

std::string new_token() {
    return random_hex(bytes_in_a_token);
}

std::string token_derived_from(std::string_view secret, std::string_view match) {
    return hex_of(hash_of_token(std::string{match}.append(" ").append(secret)).data(),
                  bytes_in_a_token);
}

}  // namespace takt::frontend
