#pragma once

// A random model, world and sets, as plain data, and what running them must give. The interpreter
// and the engine each run a scenario under the same rules, which are listed here.
//
// Stage input, in plan order:
//   "first", "second"  propose their scripts. "first" may throw, and "second" runs after it.
//   "grow"             rewrites Plain.x += Paired.y, and throws if Plain.y is 9.
//   "swell"            rewrites Paired.x += swell.
//   "actor"            is an agent on Link, which returns the scripts whose actor it is.
//   "each"             runs on Merged, and proposes the scripts whose actor it is.
//   "shrink"           rewrites Plain.x -= shrink if Plain.y is odd.
//   "meddle"           rewrites Owned.y = 0, which it does not own.
// Stage update:
//   "later"            proposes its scripts.
// Stage late, where nothing needs the old rows:
//   "halve", "drift"   rewrite Merged.y /= 2, and then Merged.y += drift.
// Always:
//   "floor"            is the invariant Plain.x >= floor.
//   "ceiling"          is the invariant Plain.x + Paired.x <= ceiling.
//   "keeper"           owns Owned, lets others create and remove rows whose x is 0, and accepts
//                      Move.
//   "censor"           drops a set that adds 13, and gives one that destroys priority 1.
//   "rate"             rejects a set that leaves Pool.x over 30 above the snapshot's, and raises an
//                      Echo.
//   "echo"             handles Echo: adds the snapshot's Plain.x % 3 to Plain.y, and echoes once
//                      less.
// A conflict on Merged adds both changes together.

#include <takt/code.hpp>
#include <takt/entity.hpp>
#include <takt/verb.hpp>

#include <array>
#include <iosfwd>
#include <map>
#include <optional>
#include <set>
#include <vector>

namespace reference {

using takt::Code;
using takt::Entity;
using takt::Verb;

/// Components, then one resource and one table.
enum class Sort : std::uint8_t { plain, paired, owned, merged, link, pool, book };
enum class Part : std::uint8_t { row, x, y };
enum class Source : std::uint8_t { first, second, each, agent, submitted, later };

/// These indices start alive, and straddle pages and chunks. The others below `population` are
/// alive too, and have no rows.
inline constexpr std::array<std::uint32_t, 5> cast{0, 511, 512, 4096, 8300};
inline constexpr std::uint32_t population = 8301;

/// An Echo with this many hops makes its handler throw.
inline constexpr int fatal_hops = 3;

/// A handle as a script names it.
struct Who {
    enum Kind : std::uint8_t { original, successor, newcomer, spawned } kind = original;
    std::size_t number = 0;

    /// `own` is what the script has spawned so far.
    [[nodiscard]] Entity among(const std::vector<Entity>& own) const {
        if (kind == spawned && !own.empty()) {
            return own[number % own.size()];
        }
        if (kind == newcomer) {
            return {population + static_cast<std::uint32_t>(number % 2), 0};
        }
        return {cast[number], kind == successor ? 1U : 0U};
    }
};

struct Step {
    Verb verb = Verb::add;
    Sort sort = Sort::plain;
    Part part = Part::row;
    Who who{};
    Who other{};
    int key = 0;  ///< Also picks a spawn's name, and an Echo's hops.
    int a = 0;
    int b = 0;
    bool if_alive = false;
    takt::Is comparison = takt::Is::equal;
};

struct Script {
    Source source = Source::submitted;
    std::size_t actor = 0;  ///< In `cast`.
    int priority = 0;
    bool valid = true;  ///< Its `require` on arguments.
    std::vector<Step> steps;
};

/// What a reload may change.
struct Tuning {
    int swell = 7;
    int shrink = 20;
    int drift = 3;
    bool rated = true;  ///< Whether the constraint is there. Without it, sums take a shorter way.

    friend bool operator==(const Tuning&, const Tuning&) = default;
};

struct Tick {
    std::vector<Script> scripts;
    bool first_throws = false;
    Tuning tuning{};
};

/// A row of any sort. Fields are 8 bits wide, so that sums overflow often.
struct Row {
    int x = 0;
    int y = 0;
    Entity to{};

    friend auto operator<=>(const Row&, const Row&) = default;
};

/// The index of a component's entity, 0 for the resource, or the key in the table.
using RowKey = std::pair<Sort, std::uint32_t>;
using Rows = std::map<RowKey, Row>;

struct Scenario {
    Rows rows;
    std::vector<Tick> ticks;
    int floor = -40;
    int ceiling = 90;
    std::set<std::string> left_out;  ///< Of "grow", "swell", "shrink" and "meddle".
};

/// All that can be observed of one tick, as lines of text.
using Trace = std::vector<std::string>;

inline std::string name_for(int key) {
    return key == 0 ? "" : "n" + std::to_string(key);
}

std::string describe(RowKey key, const Row& row);

/// One receipt, rejection, failure or skip.
std::string line(std::string_view what, std::string_view origin, Entity actor, Code code);

std::ostream& operator<<(std::ostream& out, const Scenario& scenario);

std::vector<Trace> interpret(const Scenario& scenario);

}  // namespace reference
