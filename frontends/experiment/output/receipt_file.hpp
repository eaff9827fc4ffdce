#pragma once

#include <takt/report.hpp>

#include <ostream>

namespace takt::frontend {

/// Writes the outcome of each row of the input file, in input order.
class ReceiptFile {
public:
    /// `out` must outlive this object.
    explicit ReceiptFile(std::ostream& out);

    void submitted(std::uint64_t line) { rows_.push_back({line}); }
    void skipped(std::uint64_t line, std::string problem);

    /// Call this after the tick that ran the submitted rows.
    void write(const TickReport& report);

private:
    struct Row {
        std::uint64_t line;
        std::size_t problem = SIZE_MAX;  ///< Its position in `problems_`, if it was skipped.
    };

    void write_skipped(std::uint64_t line, const std::string& problem);

    std::ostream& out_;
    std::vector<Row> rows_;
    std::vector<std::string> problems_;
};

}  // namespace takt::frontend
