#pragma once

// The framing of a file, as docs/format.md specifies it: a header, then sections stored in
// checksummed blocks.

#include <takt/error.hpp>
#include <takt/platform.hpp>

#include <functional>
#include <memory>
#include <optional>

namespace takt::detail {

inline constexpr std::uint32_t format_version = 1;

enum class Section : std::uint8_t { header = 1, world, queue, tick, edits, end, reload };

/// Bytes to read, from a file or from memory. Threads may share it.
struct Source {
    std::string name;
    std::optional<platform::File> file;
    std::string bytes;
    std::uint64_t size = 0;  ///< A file may have grown since it was opened.
};

class BlockWriter {
public:
    using Sink = std::function<void(std::string_view)>;

    /// Starts a new file. Output is buffered until `flush`, or until it reaches a mebibyte.
    explicit BlockWriter(Sink sink);

    /// Appends to a file that already holds `size` bytes.
    BlockWriter(Sink sink, std::uint64_t size);
    BlockWriter(const BlockWriter&) = delete;
    BlockWriter& operator=(const BlockWriter&) = delete;
    ~BlockWriter() = default;

    void write(Section section, std::string_view bytes);
    void flush();

private:
    void write_block(std::uint8_t flags, std::string_view bytes, int level);
    void append_block(std::uint8_t flags, std::string_view bytes);

    Sink sink_;
    std::string pending_;
    std::uint64_t flushed_ = 0;
};

class BlockReader {
public:
    /// Checks the file's header, and positions the reader at the first section or at `offset`.
    explicit BlockReader(const Source& source, std::uint64_t offset = 0);
    BlockReader(const BlockReader& other);
    BlockReader& operator=(const BlockReader&) = delete;
    ~BlockReader();

    /// Checks the next section, and puts its contents into `bytes` unless that is null.
    Section next(std::string* bytes);

    [[nodiscard]] std::uint64_t offset() const { return offset_; }
    [[noreturn]] void fail(std::uint64_t offset, const std::string& problem) const;

private:
    struct Decompressor;

    void check_header();
    [[nodiscard]] std::string_view peek(std::uint64_t offset, std::size_t size);
    [[nodiscard]] bool only_zeros_from(std::uint64_t offset);
    [[noreturn]] void fail_as_cut() const;
    void decompress(std::string_view frame, std::string& bytes);

    const Source& source_;
    std::uint64_t offset_;
    std::string window_;
    std::uint64_t window_start_ = 0;
    std::unique_ptr<Decompressor> decompressor_;
};

}  // namespace takt::detail
