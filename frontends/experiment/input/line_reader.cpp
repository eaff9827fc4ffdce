#include "experiment/input/line_reader.hpp"

#include "experiment/input/transcoding.hpp"

#include "input/unicode.hpp"

#include <takt/error.hpp>
#include <takt/text.hpp>

#include <algorithm>
#include <array>

namespace takt::frontend {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t block_size = std::size_t{1} << 16U;

}  // namespace

LineReader::LineReader(const platform::File& file) : file_{&file} {
    detect_encoding();
}

void LineReader::detect_encoding() {
    std::string head(512, '\0');
    head.resize(file_->read_at(0, head.data(), head.size()));
    for (const auto& [magic, what] : {std::pair{"PK\3\4"sv, "a workbook or zip archive"},
                                      {"\xD0\xCF\x11\xE0"sv, "an Excel workbook"},
                                      {"\x1F\x8B"sv, "packed twice"},
                                      {"\xFD\x37zXZ"sv, "packed with xz"},
                                      {"BZh91AY"sv, "packed with bzip2"},
                                      {"\xFF\xFE\0\0"sv, "UTF-32"},
                                      {"\0\0\xFE\xFF"sv, "UTF-32"}}) {
        if (head.starts_with(magic)) {
            throw Error{file_->name() + ": this file is " + what + ": save it as CSV in UTF-8"};
        }
    }
    if (head.starts_with("\xEF\xBB\xBF")) {
        encoding_ = Encoding::utf8;
        offset_ = 3;
    } else if (head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF")) {
        encoding_ = head[0] == '\xFF' ? Encoding::utf16_little : Encoding::utf16_big;
        offset_ = 2;
    } else {
        // Without a byte-order mark, UTF-16 is recognised by the zero byte in each ASCII character.
        std::array<std::size_t, 2> zeros{};
        for (std::size_t i = 0; i != head.size(); ++i) {
            zeros[i % 2] += head[i] == '\0' ? 1U : 0U;
        }
        if (std::max(zeros[0], zeros[1]) >
            std::max<std::size_t>(head.size() / 8, 4 * std::min(zeros[0], zeros[1]))) {
            encoding_ = zeros[1] > zeros[0] ? Encoding::utf16_little : Encoding::utf16_big;
        }
    }
}

bool LineReader::refill() {
    position_ = 0;
    buffer_.resize(block_size);
    buffer_.resize(file_->read_at(offset_, buffer_.data(), buffer_.size()));
    if (encoding_ == Encoding::utf16_little || encoding_ == Encoding::utf16_big) {
        // A block's last code unit may start a surrogate pair, and is then left for the next block.
        const bool is_little = encoding_ == Encoding::utf16_little;
        if (buffer_.size() == block_size &&
            (buffer_[block_size - (is_little ? 1 : 2)] & 0xFC) == 0xD8) {
            buffer_.resize(block_size - 2);
        }
        offset_ += buffer_.size();
        buffer_ = to_utf8(buffer_, is_little ? "UTF-16LE" : "UTF-16BE");
    } else {
        offset_ += buffer_.size();
    }
    scan_block();
    return !buffer_.empty();
}

void LineReader::scan_block() {
    line_feed_ = buffer_.find('\n');
    carriage_return_ = buffer_.find('\r');
    all_ascii_ = is_ascii(buffer_) && buffer_.find('\0') == std::string::npos;
}

/// Returns the position where the current line ends, or else the end of the buffer.
inline std::size_t LineReader::line_end() {
    const std::string_view block = buffer_;
    if (line_feed_ < position_) {
        line_feed_ = block.find('\n', position_);
    }
    if (carriage_return_ < position_) {
        carriage_return_ = block.find('\r', position_);
    }
    return std::min({line_feed_, carriage_return_, block.size()});
}

bool LineReader::next(std::string_view& line) {
    copied_.clear();
    end_before_ = after_carriage_return_ ? "\r" : "\n";
    bool ended = false;
    while (!ended && (position_ != buffer_.size() || refill())) {
        if (std::exchange(after_carriage_return_, false) && buffer_[position_] == '\n') {
            end_before_ = "\r\n";
            ++position_;
            continue;
        }
        const std::size_t end = line_end();
        line = {buffer_.data() + position_, end - position_};
        ended = end != buffer_.size();
        after_carriage_return_ = end == carriage_return_;
        position_ = end + (ended ? 1 : 0);
        if (ended && all_ascii_ && copied_.empty()) {
            ++number_;
            return true;
        }
        copied_ += line;
        if (copied_.size() > max_line_bytes) {
            fail(number_ + 1, "the line is longer than the limit of 1 MiB");
        }
    }
    if (!ended && copied_.ends_with('\x1A')) {  // The end-of-file mark of DOS.
        copied_.pop_back();
    }
    line = {};
    if (!ended && copied_.empty()) {
        return false;
    }
    ++number_;
    check(copied_);
    line = copied_;
    return true;
}

// Without a byte-order mark, the encoding is guessed per line, as files are often concatenated.
void LineReader::check(std::string& line) const {
    if (line.find('\0') != std::string::npos) {
        fail(number_, "the line holds a NUL byte, so this is not a text file");
    }
    if (is_ascii(line) || valid_utf8(line) == line) {
        return;
    }
    if (encoding_ != Encoding::unmarked) {
        fail(number_, std::string{"the line is not valid "} +
                          (encoding_ == Encoding::utf8 ? "UTF-8" : "UTF-16") +
                          ", which the file's start says it is");
    }
    line = to_utf8(line, "windows-1252");
}

double LineReader::progress() const {
    const std::uint64_t size = file_->size();
    return size == 0 ? 1 : static_cast<double>(offset_) / static_cast<double>(size);
}

void LineReader::fail(std::uint64_t line, const std::string& problem) const {
    throw Error{file_->name() + ':' + std::to_string(line) + ": " + problem};
}

void LineReader::fail_row(std::uint64_t line, const std::string& problem) const {
    throw BadRow{file_->name() + ':' + std::to_string(line) + ": ", problem};
}

}  // namespace takt::frontend
