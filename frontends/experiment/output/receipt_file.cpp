#include "experiment/output/receipt_file.hpp"

#include "experiment/output/csv_cell.hpp"

namespace takt::frontend {

ReceiptFile::ReceiptFile(std::ostream& out) : out_{out} {
    out_ << "line,tick,accepted,reason\n";
}

void ReceiptFile::skipped(std::uint64_t line, std::string problem) {
    if (rows_.empty()) {
        return write_skipped(line, problem);
    }
    rows_.push_back({line, problems_.size()});
    problems_.push_back(std::move(problem));
}

void ReceiptFile::write_skipped(std::uint64_t line, const std::string& problem) {
    out_ << std::to_string(line) << ",,false," << csv_text(problem) << '\n';
}

void ReceiptFile::write(const TickReport& report) {
    // The set-up may have submitted actions of its own, ahead of the file's.
    auto receipt = std::span{report.receipts}.last(rows_.size() - problems_.size()).begin();
    const std::string tick = ',' + std::to_string(report.tick);
    std::string text;
    for (const Row& row : rows_) {
        if (row.problem != SIZE_MAX) {
            write_skipped(row.line, problems_[row.problem]);
            continue;
        }
        text = std::to_string(row.line);
        text.append(tick).append(receipt->accepted ? ",true," : ",false,");
        out_ << text.append(csv_text(receipt++->reason)).append("\n");
    }
    rows_.clear();
    problems_.clear();
}

}  // namespace takt::frontend
