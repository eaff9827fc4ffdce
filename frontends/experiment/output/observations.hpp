#pragma once

#include "experiment/output/flat_rows.hpp"

#include <takt/experiment.hpp>

namespace takt::frontend {

/// The columns that start each row and tell the runs of a sweep apart.
struct RunLabel {
    std::vector<std::string> columns;
    std::string cells;  ///< Each cell is followed by a comma.
};

/// Streams the files of `--metrics`, `--panel`, `--events` and `--rejections`.
class Observations {
public:
    using Open = std::function<std::ostream&(const std::string& path, const std::string& option)>;

    Observations(const RunOptions& options, const Simulation& sim, const Open& open,
                 RunLabel label = {});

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

    void write_header(std::ostream& out, std::vector<std::string> columns) const;
    void write_row(std::ostream& out, std::uint64_t tick, std::span<const ValueView> cells) const;
    void write_rejections(const TickReport& report, const World& world) const;
    void write_events(const TickReport& report, const World& world) const;

    RunLabel label_;
    std::uint64_t every_;
    std::ostream* rejections_ = nullptr;
    std::vector<EventFile> events_;
    std::ostream* metrics_ = nullptr;
    std::vector<Panel> panels_;
};

}  // namespace takt::frontend
