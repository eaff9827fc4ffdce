#pragma once

#include "cli/commands.hpp"
#include "cli/parameter_arguments.hpp"

namespace takt::detail {

/// The runs of a sweep, numbered in the order of their rows: by each `--vary` in turn, then by
/// seed.
class Design {
public:
    static constexpr std::uint64_t max_runs = 10'000'000;

    /// `start` holds the parameters that are neither set nor varied.
    Design(const Model& model, ValueView start, const SweepArguments& arguments);

    [[nodiscard]] std::uint64_t runs() const { return runs_; }
    [[nodiscard]] std::uint64_t seeds() const { return seeds_; }
    [[nodiscard]] std::uint64_t seed_of(std::uint64_t run) const { return run % seeds_; }
    [[nodiscard]] Value parameters_of(std::uint64_t run) const;
    [[nodiscard]] bool is_in_shard(std::uint64_t run) const { return run % shards_ == shard_; }

    /// The parameters that are set or varied.
    [[nodiscard]] const std::vector<std::string>& changed() const { return changed_; }

private:
    void vary(const Model& model, const std::string& argument);
    void read_shard(const std::string& argument);

    Value fixed_;
    std::vector<std::vector<Setting>> axes_;
    std::vector<std::string> changed_;
    std::uint64_t seeds_;
    std::uint64_t runs_;
    std::uint64_t shard_ = 0;
    std::uint64_t shards_ = 1;
};

}  // namespace takt::detail
