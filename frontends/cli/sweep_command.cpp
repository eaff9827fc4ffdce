#include "cli/arguments.hpp"
#include "cli/progress_bar.hpp"

namespace takt::frontend {
namespace {

/// A bar on a terminal, and a line now and then in a job's log.
class SweepProgress {
public:
    explicit SweepProgress(const Console& console)
        : console_{console}, bar_{console.err_is_terminal ? &console.err : nullptr} {}

    void show(std::uint64_t done, std::uint64_t runs) {
        const std::string place = std::to_string(done) + " of " + std::to_string(runs) + " runs";
        if (bar_.due()) {
            bar_.draw(static_cast<double>(done) / static_cast<double>(runs), place);
        } else if (!console_.err_is_terminal && (done == runs || Clock::now() >= next_line_)) {
            console_.err << place << std::endl;
            next_line_ = Clock::now() + std::chrono::seconds{10};
        }
    }

private:
    using Clock = std::chrono::steady_clock;

    const Console& console_;
    ProgressBar bar_;

    Clock::time_point next_line_ = Clock::now() + std::chrono::seconds{2};
};

}  // namespace

int sweep_model(const ModelFinder& models, const std::string& name, SweepOptions options,
                const Ranks& ranks, const Console& console) {
    std::optional<Model> model;
    ranks.agree([&] { return model.emplace(models.find(name, options.from)).name(); });
    options.logger = logger_for(console);
    options.on_progress = [progress = std::make_shared<SweepProgress>(console)](
                              std::uint64_t done, std::uint64_t runs) {
        progress->show(done, runs);
    };
    const SweepResult result = sweep(*model, options, ranks);
    options.on_progress = {};  // This erases the bar.
    console.out << result.runs << (result.runs == 1 ? " run" : " runs");
    if (result.kept != 0) {
        console.out << ", " << result.kept << " of them kept from before";
    }
    if (result.failed != 0) {
        console.out << "; " << result.failed << " failed: see column \"error\"";
    }
    console.out << '\n';
    return result.failed == 0 ? 0 : 1;
}

}  // namespace takt::frontend
