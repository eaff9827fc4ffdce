#pragma once

#include "experiment/sweep/design.hpp"

namespace takt::frontend {

/// The runs of a sweep, numbered in the order of their rows: by the design's row, then by each
/// `--vary` in turn, then by seed.
class SweepGrid {
public:
    static constexpr std::uint64_t max_runs = SweepOptions::max_runs;

    /// `start` holds the parameters that are neither set nor varied.
    SweepGrid(const Model& model, ValueView start, const SweepOptions& options);

    [[nodiscard]] std::uint64_t runs() const { return runs_; }
    [[nodiscard]] std::uint64_t seeds() const { return seeds_; }
    [[nodiscard]] std::uint64_t seed_of(std::uint64_t run) const { return run % seeds_; }
    [[nodiscard]] Value parameters_of(std::uint64_t run) const;

    /// Returns the first run with the same parameters and seed, since a design may repeat a point.
    [[nodiscard]] std::uint64_t first_like(std::uint64_t run) const;
    [[nodiscard]] bool is_in_shard(std::uint64_t run) const {
        return first_like(run) % shards_ == shard_;
    }

    /// The parameters that are set or varied, and those that are varied.
    [[nodiscard]] const std::vector<std::string>& changed() const { return changed_; }
    [[nodiscard]] const std::vector<std::string>& varied() const { return varied_; }

    [[nodiscard]] const std::vector<std::string>& warnings() const { return design_.warnings; }

private:
    void claim(const char* option, const std::string& parameter);
    void multiply_runs(std::size_t factor);
    void vary(const Model& model, const VariedParameter& variation);

    Value fixed_;
    Design design_;
    std::vector<std::size_t> first_rows_;  ///< For each row of the design, the first equal row.
    std::vector<std::vector<ParsedSetting>> axes_;
    std::vector<std::string> changed_;
    std::vector<std::string> varied_;
    std::uint64_t seeds_;
    std::uint64_t runs_;
    std::uint64_t shard_;
    std::uint64_t shards_;
};

}  // namespace takt::frontend
