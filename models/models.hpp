#pragma once

// The models that the takt command ships. Each is in the folder of its name.

#include <takt/model.hpp>

namespace takt::models {

/// Accounts that pay each other. An account opens when an input first names it, even if that
/// transfer is then rejected, so `total` is always `accounts` times `opening`.
Model bank();

/// The economy of households and firms of Lengnick (2013).
Model baseline();

/// A real-time game for lockstep sessions.
Model bumpers();

/// The clearing of a network of debts, after Eisenberg and Noe (2001).
Model clearing();

Model connect4();

/// A board game of property for 2 to 6 players.
Model estates();

/// The poker of Kuhn (1950).
Model kuhn();

/// An order book for one stock, with its orders from a file.
Model exchange();

/// "market": the experiment of Gode and Sunder (1993).
Model double_auction();

/// The segregation model of Schelling (1971).
Model schelling();

/// The random exchange of money of Dragulescu and Yakovenko (2000).
Model wealth();

std::vector<Model> all();

/// Throws `Error` unless a parameter is from `low` to `high`.
void check_range(const char* parameter, std::int64_t value, std::int64_t low, std::int64_t high);

}  // namespace takt::models
