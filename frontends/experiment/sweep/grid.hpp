#pragma once

#include "experiment/settings.hpp"

namespace takt::frontend {

/// The runs of a sweep, numbered in the order of their rows: by each `--vary` in turn, then by
/// seed.
class SweepGrid {
public:
    static constexpr std::uint64_t max_runs = SweepOptions::max_runs;

    /// `start` holds the parameters that are neither set nor varied.
    SweepGrid(const Model& model, ValueView start, const SweepOptions& options);

    [[nodiscard]] std::uint64_t runs() const { return runs_; }
    [[nodiscard]] std::uint64_t seeds() const { return seeds_; }
    [[nodiscard]] std::uint64_t seed_of(std::uint64_t run) const { return run % seeds_; }
    [[nodiscard]] Value parameters_of(std::uint64_t run) const;
    [[nodiscard]] bool is_in_shard(std::uint64_t run) const { return run % shards_ == shard_; }

    /// The parameters that are set or varied.
    [[nodiscard]] const std::vector<std::string>& changed() const { return changed_; }

private:
    void vary(const Model& model, const VariedParameter& variation);

    Value fixed_;
    std::vector<std::vector<ParsedSetting>> axes_;
    std::vector<std::string> changed_;
    std::uint64_t seeds_;
    std::uint64_t runs_;
    std::uint64_t shard_;
    std::uint64_t shards_;
};

}  // namespace takt::frontend
