// This is the only file that uses zstd.

#include "persistence/blocks.hpp"
#include "base/types/canonical.hpp"

#include "base/types/digest.hpp"
#include "base/types/scratch.hpp"

#include <takt/detail/type_info.hpp>

#include <zstd.h>

#include <algorithm>
#include <array>

namespace takt::detail {
namespace {

/// As in PNG, the magic bytes reveal a transfer that changed line ends or cleared high bits.
constexpr std::string_view magic{"\x89TAKT\r\n\x1a"};

/// Versions of the hash, the random generator and the maths. Each changes when its results do.
constexpr std::array<std::uint16_t, 3> algorithm_versions{1, 1, 1};

constexpr std::size_t file_header_size = 22;
constexpr std::size_t block_header_size = 9;
constexpr std::size_t largest_block = std::size_t{1} << 20U;
constexpr std::size_t smallest_to_compress = 128;

constexpr std::uint8_t section_bits = 0x0F;
constexpr std::uint8_t continued = 0x40;
constexpr std::uint8_t compressed = 0x80;

/// The checksum covers the offset too, which detects a moved, repeated or missing block.
std::uint64_t checksum(std::uint64_t offset, std::string_view bytes) {
    return digest_words({offset, digest(bytes)});
}

template <class Context>
Context* allocated(Context* context) {
    return context != nullptr ? context : throw std::bad_alloc{};
}

struct Compressor {
    std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context{allocated(ZSTD_createCCtx()),
                                                                 ZSTD_freeCCtx};
    std::string frame;
};

}  // namespace

BlockWriter::BlockWriter(Sink sink) : sink_{std::move(sink)}, pending_{magic} {
    append_bytes(pending_, format_version);
    append_bytes(pending_, algorithm_versions);
    append_bytes(pending_, static_cast<std::uint32_t>(checksum(0, pending_)));
}

BlockWriter::BlockWriter(Sink sink, std::uint64_t size) : sink_{std::move(sink)}, flushed_{size} {}

void BlockWriter::write(Section section, std::string_view bytes) {
    // Ticks get the fastest level: the simulation waits for them, and they are compact already.
    const int level = section == Section::tick ? -16 : 1;
    do {
        const std::string_view part = bytes.substr(0, largest_block);
        bytes.remove_prefix(part.size());
        write_block(static_cast<std::uint8_t>(section) | (bytes.empty() ? 0 : continued), part,
                    level);
        if (pending_.size() >= largest_block) {
            flush();
        }
    } while (!bytes.empty());
}

void BlockWriter::write_block(std::uint8_t flags, std::string_view bytes, int level) {
    if (bytes.size() < smallest_to_compress) {
        return append_block(flags, bytes);
    }
    // The compressor is per thread, not per writer, since a server has a writer for each match.
    with_scratch<Compressor>([&](Compressor& compressor) {
        std::string& frame = compressor.frame;
        frame.resize(std::max(frame.size(), ZSTD_compressBound(bytes.size())));
        const std::size_t size = ZSTD_compressCCtx(compressor.context.get(), frame.data(),
                                                   frame.size(), bytes.data(), bytes.size(), level);
        if (ZSTD_isError(size) == 0 && size < bytes.size()) {
            append_block(flags | compressed, {frame.data(), size});
        } else {
            append_block(flags, bytes);
        }
    });
}

void BlockWriter::append_block(std::uint8_t flags, std::string_view bytes) {
    const std::size_t start = pending_.size();
    const std::uint64_t offset = flushed_ + start;
    append_bytes(pending_, flags);
    append_bytes(pending_, static_cast<std::uint32_t>(bytes.size()));
    append_bytes(pending_, static_cast<std::uint32_t>(
                               checksum(offset, std::string_view{pending_}.substr(start))));
    pending_ += bytes;
    append_bytes(pending_, checksum(offset, bytes));
}

void BlockWriter::flush() {
    sink_(pending_);
    flushed_ += pending_.size();
    pending_.clear();
}

struct BlockReader::Decompressor {
    std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context{allocated(ZSTD_createDCtx()),
                                                                 ZSTD_freeDCtx};
};

BlockReader::BlockReader(const Source& source, std::uint64_t offset)
    : source_{source}, offset_{std::max<std::uint64_t>(offset, file_header_size)} {
    check_header();
}

BlockReader::BlockReader(const BlockReader& other)
    : source_{other.source_}, offset_{other.offset_} {}

BlockReader::~BlockReader() = default;

void BlockReader::check_header() {
    const std::string_view start =
        peek(0, static_cast<std::size_t>(std::min<std::uint64_t>(source_.size, magic.size())));
    if (!magic.starts_with(start)) {
        const bool mangled = start.find("TAKT") != std::string_view::npos;
        throw Error{source_.name +
                    (mangled ? ": damaged at byte 0: was it copied as text?"
                             : ": this is no save or replay, or it is damaged at byte 0")};
    }
    const std::string_view header = peek(0, file_header_size);
    const std::size_t checked = file_header_size - sizeof(std::uint32_t);
    if (load<std::uint32_t>(&header[checked]) !=
        static_cast<std::uint32_t>(checksum(0, header.substr(0, checked)))) {
        fail(0, "the header's checksum is wrong");
    }
    const auto version = load<std::uint32_t>(&header[magic.size()]);
    if (version != format_version) {
        throw Error{source_.name + " has format version " + std::to_string(version) +
                    ", and this program reads version 1: use a later Takt"};
    }
    if (std::memcmp(&header[magic.size() + sizeof version], &algorithm_versions,
                    sizeof algorithm_versions) != 0) {
        throw Error{source_.name +
                    " was written with another hash, generator or maths: use a later Takt"};
    }
}

std::string_view BlockReader::peek(std::uint64_t offset, std::size_t size) {
    if (offset + size > source_.size) {
        fail_as_cut();
    }
    if (!source_.file) {
        return std::string_view{source_.bytes}.substr(static_cast<std::size_t>(offset), size);
    }
    if (offset < window_start_ || offset + size > window_start_ + window_.size()) {
        window_start_ = offset;
        window_.resize(std::max<std::size_t>(size, 1U << 16U));
        window_.resize(source_.file->read_at(offset, window_.data(), window_.size()));
        if (window_.size() < size) {
            fail_as_cut();
        }
    }
    return std::string_view{window_}.substr(static_cast<std::size_t>(offset - window_start_), size);
}

/// After a power cut, a file system may leave zeros in place of data that never reached the disk.
bool BlockReader::only_zeros_from(std::uint64_t offset) {
    for (; offset < source_.size; offset += largest_block) {
        const auto size =
            static_cast<std::size_t>(std::min<std::uint64_t>(largest_block, source_.size - offset));
        if (peek(offset, size).find_first_not_of('\0') != std::string_view::npos) {
            return false;
        }
    }
    return true;
}

Section BlockReader::next(std::string* bytes) {
    if (bytes != nullptr) {
        bytes->clear();
    }
    for (std::optional<std::uint8_t> section;;) {
        const std::string_view header = peek(offset_, block_header_size);
        const auto flags = load<std::uint8_t>(header.data());
        const auto size = load<std::uint32_t>(&header[1]);
        if (load<std::uint32_t>(&header[5]) !=
            static_cast<std::uint32_t>(checksum(offset_, header.substr(0, 5)))) {
            only_zeros_from(offset_) ? fail_as_cut()
                                     : fail(offset_, "a block's header has the wrong checksum");
        }
        if (size > largest_block ||
            section.value_or(flags & section_bits) != (flags & section_bits)) {
            fail(offset_, "a block's header makes no sense");
        }
        section = flags & section_bits;
        const std::string_view stored =
            peek(offset_ + block_header_size, size + sizeof(std::uint64_t));
        if (load<std::uint64_t>(&stored[size]) != checksum(offset_, stored.substr(0, size))) {
            only_zeros_from(offset_ + block_header_size + size)
                ? fail_as_cut()
                : fail(offset_, "a block has the wrong checksum");
        }
        if (bytes != nullptr) {
            (flags & compressed) != 0 ? decompress(stored.substr(0, size), *bytes)
                                      : void(bytes->append(stored.substr(0, size)));
        }
        offset_ += block_header_size + size + sizeof(std::uint64_t);
        if ((flags & continued) == 0) {
            return static_cast<Section>(*section);
        }
    }
}

void BlockReader::decompress(std::string_view frame, std::string& bytes) {
    // zstd's codes for an error and for an unknown size also exceed the limit.
    const auto size = ZSTD_getFrameContentSize(frame.data(), frame.size());
    if (size > largest_block) {
        fail(offset_, "a block claims to hold more than a mebibyte");
    }
    decompressor_ = decompressor_ ? std::move(decompressor_) : std::make_unique<Decompressor>();
    const std::size_t start = bytes.size();
    bytes.resize(start + static_cast<std::size_t>(size));
    if (ZSTD_decompressDCtx(decompressor_->context.get(), bytes.data() + start,
                            bytes.size() - start, frame.data(), frame.size()) != size) {
        fail(offset_, "a block cannot be decompressed");
    }
}

void BlockReader::fail(std::uint64_t offset, const std::string& problem) const {
    throw Error{source_.name + ": damaged at byte " + std::to_string(offset) + ": " + problem};
}

void BlockReader::fail_as_cut() const {
    throw CutOff{source_.name + " was cut off: it ends at byte " + std::to_string(source_.size)};
}

}  // namespace takt::detail
