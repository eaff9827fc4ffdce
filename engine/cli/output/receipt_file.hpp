#pragma once

#include <takt/report.hpp>

#include <ostream>

namespace takt::detail {

/// Writes what became of each row of the inputs, in their order.
class ReceiptFile {
public:
    /// `out` must outlive it.
    explicit ReceiptFile(std::ostream& out);

    void submitted(std::uint64_t line) { rows_.push_back({line}); }
    void skipped(std::uint64_t line, std::string problem);

    /// After the tick that ran the rows that were submitted.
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

}  // namespace takt::detail
