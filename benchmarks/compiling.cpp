// Compiles the first program, on Takt and on EnTT.

#include "workload.hpp"

#include <cstdlib>
#include <stdexcept>

namespace bench {
namespace {

class Compiling final : public Contender {
public:
    explicit Compiling(const std::string& arguments)
        : command_{TAKT_COMPILE " -o /dev/null " + arguments} {}

    void step() override {
        compiled_ += std::system(command_.c_str()) == 0
                         ? 1U
                         : throw std::runtime_error{command_ + " has failed"};
    }

    [[nodiscard]] std::uint64_t checksum() const override { return compiled_; }

private:
    std::string command_;
    std::uint64_t compiled_ = 0;
};

Workload compiling_at(const std::string& level) {
    const auto compile = [level](const char* file) {
        return [=] { return std::make_unique<Compiling>(level + " '" TAKT_SOURCE + file + '\''); };
    };
    return {"compiling first.cpp at " + level,
            1,
            false,
            {{"Takt", compile("/conformance/first.cpp")},
             {"EnTT", compile("/benchmarks/compile/first_on_entt.cpp")}},
            {1}};
}

}  // namespace

std::vector<Workload> compiling() {
    return {compiling_at("-O0"), compiling_at("-O2")};
}

}  // namespace bench
