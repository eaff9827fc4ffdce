#pragma once

#include "experiment/output/flat_rows.hpp"
#include "experiment/output/output_files.hpp"

#include <takt/experiment.hpp>

namespace takt::frontend {

/// Streams the files of `--metrics`, `--panel`, `--events` and `--rejections`.
class Observations {
public:
    Observations(const RunOptions& options, const Simulation& sim, OutputFiles& files);

    /// Writes the rows for the tick that has just run. `measure` returns its metrics. Throws
    /// `Error` if a panel's type turns out to be an event.
    void write(const TickReport& report, const World& world,
               const std::function<std::vector<Value>()>& measure);

    /// Returns a warning for each panel that has had no rows to write.
    [[nodiscard]] std::vector<std::string> warnings() const;

private:
    struct Panel {
        Type type;
        FlatRows rows;
        std::ostream* out;
        bool may_be_event;  ///< Nothing has shown yet that the type is stored.
        bool has_rows = false;
    };

    struct EventFile {
        Type type;
        std::vector<FlatField> fields;
        std::ostream* out;
    };

    void write_rejections(const TickReport& report, const World& world) const;
    void write_events(const TickReport& report, const World& world) const;

    std::uint64_t every_;
    std::ostream* rejections_ = nullptr;
    std::vector<EventFile> events_;
    std::ostream* metrics_ = nullptr;
    std::vector<Panel> panels_;
};

}  // namespace takt::frontend
