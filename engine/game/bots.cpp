// The search is single-observer information set MCTS (Cowling, Powley and Whitehouse, 2012). All
// playouts share one tree of actions, but each runs in a new guess of the hidden state. A node's
// exploration term counts only the playouts in which its action was available.

#include "base/types/canonical.hpp"
#include "base/types/digest.hpp"
#include "game/moves.hpp"
#include "simulation/simulation_state.hpp"

#include <takt/math.hpp>

#include <cmath>

namespace takt {
namespace {

class TreeSearch {
public:
    TreeSearch(const Match& view, Entity self, std::span<const Value> legal, Rng& rng,
               std::uint32_t depth)
        : view_{view}, self_{self}, legal_{legal}, rng_{rng}, depth_{depth}, match_{view.fork()} {}

    void play_once() {
        start();
        path_.assign(1, 0);
        bool in_tree = true;
        for (std::uint32_t ply = 0; ply != depth_ && !match_.is_over() && move(ply == 0, in_tree);
             ++ply) {
        }
        for (const std::size_t number : std::span{path_}.subspan(1)) {
            const double score = match_.score(nodes_[number].player);
            nodes_[number].total += score;
            ++nodes_[number].visits;
            low_ = std::min(low_, score);
            high_ = std::max(high_, score);
        }
    }

    [[nodiscard]] std::size_t most_visited() const {
        const auto visits = [&](const Value& action) {
            const auto child = nodes_[0].children.find(key_of(self_, action));
            return child == nodes_[0].children.end() ? 0 : nodes_[child->second].visits;
        };
        return static_cast<std::size_t>(std::ranges::max_element(legal_, {}, visits) -
                                        legal_.begin());
    }

private:
    struct Node {
        Entity player;  ///< The player whose action leads to this node.
        double total = 0;
        double visits = 0;
        double offered = 0;
        boost::unordered_flat_map<std::uint64_t, std::size_t> children{};
    };

    static std::uint64_t key_of(Entity player, const Value& action) {
        return detail::digest_words({detail::bits_of(player), detail::info_of(action).name_hash,
                                     detail::hash_value(detail::info_of(action), action.data())});
    }

    void start() {
        World world = view_.world();
        detail::writable(detail::storage_of(world)).seed = rng_.next();
        match_.sim().restore(world);
        for (const auto& fill : detail::state_of(match_.sim()).plan->settings.game.guesses) {
            fill(match_.sim(), self_);
        }
    }

    /// Plays one action of the playout. Returns false if nobody can act.
    bool move(bool is_first, bool& in_tree) {
        for (const Entity player : is_first ? std::vector{self_} : match_.to_act()) {
            std::vector<Value> options =
                is_first ? std::vector<Value>{legal_.begin(), legal_.end()}
                         : options_in(*detail::state_of(match_.sim()).plan, match_.world(), player);
            rng_.shuffle(options);
            if (in_tree) {
                rank(player, options);
            }
            for (const Value& action : options) {
                if (!detail::play_if_legal(match_.sim(), player, action)) {
                    continue;
                }
                if (in_tree) {
                    const auto [child, fresh] = nodes_[path_.back()].children.emplace(
                        key_of(player, action), nodes_.size());
                    path_.push_back(child->second);
                    in_tree = !fresh;
                    nodes_.resize(nodes_.size() + (fresh ? 1 : 0), {player});
                }
                return true;
            }
        }
        return false;
    }

    /// Sorts `options` by UCB1, with scores scaled to [0, 1]. Untried actions come first.
    void rank(Entity player, std::vector<Value>& options) {
        const auto& children = nodes_[path_.back()].children;
        std::vector<std::pair<double, Value>> ranked;
        for (Value& action : options) {
            double promise = HUGE_VAL;
            if (const auto child = children.find(key_of(player, action)); child != children.end()) {
                Node& node = nodes_[child->second];
                const double mean =
                    high_ > low_ ? (node.total / node.visits - low_) / (high_ - low_) : 0;
                promise = mean + std::sqrt(math::log(++node.offered + 1) / node.visits);
            }
            ranked.emplace_back(std::isnan(promise) ? 0 : promise, std::move(action));
        }
        std::ranges::stable_sort(ranked, std::greater{}, &std::pair<double, Value>::first);
        std::ranges::transform(ranked, options.begin(),
                               [](auto& each) { return std::move(each.second); });
    }

    const Match& view_;
    Entity self_;
    std::span<const Value> legal_;
    Rng& rng_;
    std::uint32_t depth_;
    Match match_;
    std::vector<Node> nodes_{1};
    std::vector<std::size_t> path_;
    double low_ = HUGE_VAL;
    double high_ = -HUGE_VAL;
};

}  // namespace

Bot random_bot() {
    return [](const Match&, Entity, std::span<const Value> legal, Rng& rng) {
        return rng.uniform(0U, legal.size() - 1);
    };
}

Bot search_bot(SearchOptions search) {
    return [search](const Match& view, Entity self, std::span<const Value> legal, Rng& rng) {
        const auto start = std::chrono::steady_clock::now();
        const auto has_time = [&] {
            return !search.time_limit ||
                   std::chrono::steady_clock::now() - start < *search.time_limit;
        };
        TreeSearch tree{view, self, legal, rng, search.depth};
        for (std::uint32_t done = 0; legal.size() > 1 && done != search.playouts && has_time();
             ++done) {
            tree.play_once();
        }
        return tree.most_visited();
    };
}

Value choose(const Bot& bot, const Match& match, Entity player, Rng& rng) {
    const std::vector<Value> legal = match.legal_actions(player);
    if (legal.empty()) {
        return {};
    }
    const std::size_t choice = bot(match.view(player), player, legal, rng);
    if (choice >= legal.size()) {
        throw Error{"a bot chose position " + std::to_string(choice) + " among " +
                    std::to_string(legal.size()) + " legal actions"};
    }
    return legal[choice];
}

}  // namespace takt
