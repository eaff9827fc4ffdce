// 4,000 random orders must meet the same fate in `exchange` as in a naive matcher.

#include "naive_exchange.hpp"

#include <iostream>
#include <map>

int main() {
    for (const bool escrow : {true, false}) {
        takt::Rng rng{takt::Seed{1993}};
        naive::Exchange plain{escrow};
        naive::Engine engine{escrow};
        std::map<std::string, int> fates;
        bool agree = true;
        for (int tick = 0; tick != 200; ++tick) {
            std::vector<naive::Order> orders;
            std::vector<std::string> reasons;
            for (int i = 0; i != 10; ++i) {
                const int kind = std::max(rng.uniform(-3, 3), 0);
                orders.push_back({static_cast<naive::Order::Kind>(std::min(kind, 2)),
                                  rng.uniform(0U, naive::Exchange::traders - 1), rng.chance(0.5),
                                  rng.uniform(-1, 20), rng.uniform(0, 15), rng.uniform(1, 6)});
                reasons.push_back(plain.handle(orders.back()));
                ++fates[reasons.back().empty() ? "accepted" : reasons.back()];
            }
            agree = agree && engine.handle(orders) == reasons && engine.agrees_with(plain);
        }
        std::cout << (escrow ? "with" : "without") << " escrow, they "
                  << (agree ? "agree" : "DISAGREE") << '\n';
        for (const auto& [fate, count] : fates) {
            std::cout << "  " << count << " x " << fate << '\n';
        }
    }
}
