#pragma once

#include <takt/platform.hpp>

namespace takt::frontend {

inline constexpr std::size_t max_line_bytes = std::size_t{1} << 20U;

/// An error that is confined to one row, so that reading can continue after it.
class BadRow : public Error {
public:
    BadRow(const std::string& place, const std::string& problem)
        : Error{place + problem}, place_size_{place.size()} {}

    /// The message without the file and the line.
    [[nodiscard]] const char* problem() const { return what() + place_size_; }

private:
    std::size_t place_size_;
};

/// Reads a text file line by line as UTF-8, whatever its encoding and line ends. A copy of a reader
/// continues independently from the same position.
class LineReader {
public:
    /// `file` must outlive the reader and its copies.
    explicit LineReader(const platform::File& file);

    /// Returns false at the end of the file. `line` is valid until the reader is used or moved.
    bool next(std::string_view& line);

    /// The number of the line last read, counting from 1.
    [[nodiscard]] std::uint64_t number() const { return number_; }

    /// The line ending that preceded the line last read.
    [[nodiscard]] const char* end_before() const { return end_before_; }

    /// The count grows one block at a time.
    [[nodiscard]] std::uint64_t bytes_read() const { return offset_; }

    /// How much of the file has been read, from 0 to 1.
    [[nodiscard]] double progress() const;

    /// Throws `Error` for a line of this file.
    [[noreturn]] void fail(std::uint64_t line, const std::string& problem) const;

    /// Throws `BadRow` for a line of this file.
    [[noreturn]] void fail_row(std::uint64_t line, const std::string& problem) const;

private:
    enum class Encoding : std::uint8_t { unmarked, utf8, utf16_little, utf16_big };

    void detect_encoding();
    bool refill();

    void check(std::string& line) const;
    void scan_block();
    [[nodiscard]] std::size_t line_end();

    const platform::File* file_;
    Encoding encoding_ = Encoding::unmarked;
    std::uint64_t offset_ = 0;
    std::uint64_t number_ = 0;
    std::string buffer_;
    std::size_t position_ = 0;
    std::size_t line_feed_ = 0;  // The buffer positions of the next LF and the next CR.
    std::size_t carriage_return_ = 0;
    const char* end_before_ = "";
    bool after_carriage_return_ = false;
    bool all_ascii_ = false;  // The buffer holds ASCII with no NUL, so its lines need no check.
    std::string copied_;      // Holds a line that cannot be returned straight from the buffer.
};

}  // namespace takt::frontend
