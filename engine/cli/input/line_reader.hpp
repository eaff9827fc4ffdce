#pragma once

#include "files/descriptor.hpp"

namespace takt::detail {

inline constexpr std::size_t max_line_bytes = std::size_t{1} << 20U;

/// A fault that lies within one row, so that reading can go on after it.
class BadRow : public Error {
public:
    BadRow(const std::string& place, const std::string& problem)
        : Error{place + problem}, place_size_{place.size()} {}

    /// The message without the file and the line.
    [[nodiscard]] const char* problem() const { return what() + place_size_; }

private:
    std::size_t place_size_;
};

/// Reads a text file line by line as UTF-8, whatever its encoding and line ends. A copy reads on
/// from the same place, independently.
class LineReader {
public:
    /// `file` must outlive the reader and its copies.
    explicit LineReader(const Descriptor& file);

    /// False at the end of the file. The line is good until this reader is next used or moved.
    bool next(std::string_view& line);

    /// Of the line last read. The first is 1.
    [[nodiscard]] std::uint64_t number() const { return number_; }

    /// How the line before the one last read ended.
    [[nodiscard]] const char* end_before() const { return end_before_; }

    /// It grows a block at a time.
    [[nodiscard]] std::uint64_t bytes_read() const { return offset_; }

    /// How much of the file has been read, from 0 to 1.
    [[nodiscard]] double progress() const;

    /// Throws `Error` for a line of this file.
    [[noreturn]] void fail(std::uint64_t line, const std::string& problem) const;

    /// The same with a `BadRow`.
    [[noreturn]] void fail_row(std::uint64_t line, const std::string& problem) const;

private:
    enum class Encoding : std::uint8_t { unmarked, utf8, utf16_little, utf16_big };

    void detect_encoding();
    bool refill();
    void decode_utf16(std::string_view bytes, bool at_end);
    void check(std::string& line) const;
    void scan_block();
    [[nodiscard]] std::size_t line_end();

    const Descriptor* file_;
    Encoding encoding_ = Encoding::unmarked;
    std::uint64_t offset_ = 0;
    std::uint64_t number_ = 0;
    std::string buffer_;
    std::size_t position_ = 0;
    std::size_t line_feed_ = 0;  // The first of each in the buffer that has not been passed.
    std::size_t carriage_return_ = 0;
    const char* end_before_ = "";
    bool after_carriage_return_ = false;
    bool all_ascii_ = false;  // The buffer holds ASCII with no NUL, so its lines need no check.
    std::string copied_;      // A line that is not in the buffer as it is to be read.
};

}  // namespace takt::detail
