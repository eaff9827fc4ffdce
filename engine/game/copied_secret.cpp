#include "game/copied_secret.hpp"

#include "base/numeric/draws.hpp"
#include "game/leaves.hpp"

#include <takt/json.hpp>

#include <set>

namespace takt::detail {
namespace {

// The chance that two unrelated fields agree in all 64 deals, when 12 of the deals differ from the
// commonest value, is below 1 in 10^12.
constexpr std::size_t first_deals = 8;
constexpr std::size_t all_deals = 64;
constexpr std::size_t least_unusual = 12;

/// Records each leaf's value in a series of deals, and which leaves a spectator could not see.
class Deals {
public:
    void add(Match dealt) {
        const Match view = dealt.view({});
        const Leaves seen = leaves_of(view.world());
        for (const auto& [place, leaf] : leaves_of(dealt.world())) {
            Series& series = series_[place];
            series.resize(matches_.size());
            series.push_back(to_json(leaf));
            if (const auto shown = seen.find(place); shown == seen.end() || shown->second != leaf) {
                hidden_.insert(place);
            }
        }
        matches_.push_back(std::move(dealt));
    }

    [[nodiscard]] std::size_t size() const { return matches_.size(); }

    /// Returns the hidden and public leaves that were equal in every deal. Skips a leaf that
    /// differed from its commonest value in fewer than `unusual` deals.
    std::vector<CopiedSecret> copies(std::size_t unusual) {
        std::map<Series, std::vector<std::string>> secrets;
        for (auto& [place, series] : series_) {
            series.resize(size());
            if (hidden_.contains(place) && size() - commonest_count(series) >= unusual) {
                secrets[series].push_back(place);
            }
        }
        std::vector<CopiedSecret> found;
        for (const auto& [place, series] : series_) {
            const auto same = hidden_.contains(place) ? secrets.end() : secrets.find(series);
            for (std::size_t i = 0; same != secrets.end() && i != same->second.size(); ++i) {
                found.push_back({same->second[i], place});
            }
        }
        return found;
    }

    [[nodiscard]] bool is_guessed(const CopiedSecret& pair, Rng& rng) const {
        return std::ranges::all_of(matches_, [&](const Match& dealt) {
            const Match guess = dealt.guess({}, rng.next());
            Leaves leaves = leaves_of(guess.world());
            return to_text(leaves[pair.secret]) == to_text(leaves[pair.copy]);
        });
    }

private:
    using Series = std::vector<std::string>;

    static std::string to_text(ValueView leaf) { return leaf ? to_json(leaf) : ""; }

    static std::size_t commonest_count(const Series& series) {
        std::map<std::string_view, std::size_t> counts;
        std::size_t most = 0;
        for (const std::string& text : series) {
            most = std::max(most, ++counts[text]);
        }
        return most;
    }

    std::vector<Match> matches_;
    std::map<std::string, Series> series_;
    std::set<std::string> hidden_;
};

}  // namespace

std::optional<CopiedSecret> find_copied_secret(const std::function<Match(Seed)>& deal, Rng& rng) {
    Deals deals;
    while (deals.size() != all_deals) {
        const Seed seed = rng.next();
        const std::uint64_t drawn = blocks_drawn();
        Match dealt = deal(seed);
        if (blocks_drawn() == drawn) {
            return std::nullopt;
        }
        deals.add(std::move(dealt));
        if (deals.size() == first_deals && deals.copies(1).empty()) {
            return std::nullopt;
        }
    }
    for (const CopiedSecret& pair : deals.copies(least_unusual)) {
        if (!deals.is_guessed(pair, rng)) {
            return pair;
        }
    }
    return std::nullopt;
}

}  // namespace takt::detail
