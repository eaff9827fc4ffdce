#pragma once

#include <algorithm>
#include <chrono>

namespace takt::frontend {

/// A token bucket with ten seconds' worth of tokens, stored as the time when it will be full again.
class RateLimit {
public:
    bool allows(std::uint32_t each_second) {
        using namespace std::chrono_literals;
        const auto now = std::chrono::steady_clock::now();
        const auto next =
            std::max(full_at_, now) + std::chrono::nanoseconds{1s} / std::max(each_second, 1U);
        if (next > now + 10s) {
            return false;
        }
        full_at_ = next;
        return true;
    }

private:
    std::chrono::steady_clock::time_point full_at_;
};

}  // namespace takt::frontend
