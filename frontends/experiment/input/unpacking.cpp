#include "experiment/input/unpacking.hpp"

#include <zlib.h>
#include <zstd.h>

#include <filesystem>
#include <memory>
#include <span>
#include <vector>

namespace takt::frontend {
namespace {

/// The result of one call to a decompressor.
struct Step {
    std::size_t read;
    std::size_t written;
    bool ends_frame;
    const char* error = nullptr;
};

/// Concatenated compressed streams are read as one file, as the gzip and zstd programs do.
template <class Decompress>
platform::File unpack(const platform::File& packed, Decompress decompress) {
    platform::File plain =
        platform::File::scratch_in(std::filesystem::temp_directory_path().string(), packed.name());
    std::vector<char> in(std::size_t{1} << 16U);
    std::vector<char> out(std::size_t{1} << 18U);
    std::span<char> waiting;
    Step step{};
    for (std::uint64_t offset = 0;; waiting = waiting.subspan(step.read)) {
        if (waiting.empty()) {
            waiting = {in.data(), packed.read_at(offset, in.data(), in.size())};
            offset += waiting.size();
        }
        if (waiting.empty() && step.ends_frame) {
            return plain;
        }
        step = decompress(waiting, std::span{out});
        if (step.error != nullptr || (step.read == 0 && step.written == 0 && !step.ends_frame)) {
            throw Error{packed.name() + ": cannot unpack it: " +
                        (step.error != nullptr ? step.error : "it is cut off")};
        }
        plain.write({out.data(), step.written});
    }
}

platform::File unpack_gzip(const platform::File& packed) {
    z_stream stream{};
    if (::inflateInit2_(&stream, MAX_WBITS + 16, ZLIB_VERSION, sizeof stream) != Z_OK) {
        throw std::bad_alloc{};
    }
    const std::unique_ptr<z_stream, int (*)(z_stream*)> owner{&stream, ::inflateEnd};
    return unpack(packed, [&](std::span<char> in, std::span<char> out) {
        stream.next_in = reinterpret_cast<Bytef*>(in.data());
        stream.avail_in = static_cast<uInt>(in.size());
        stream.next_out = reinterpret_cast<Bytef*>(out.data());
        stream.avail_out = static_cast<uInt>(out.size());
        const int status = ::inflate(&stream, Z_NO_FLUSH);
        const Step step{in.size() - stream.avail_in, out.size() - stream.avail_out,
                        status == Z_STREAM_END, stream.msg};
        if (step.ends_frame) {
            ::inflateReset(&stream);
        }
        return step;
    });
}

platform::File unpack_zstd(const platform::File& packed) {
    const std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> context{::ZSTD_createDCtx(),
                                                                          ::ZSTD_freeDCtx};
    if (!context) {
        throw std::bad_alloc{};
    }
    return unpack(packed, [&](std::span<char> in, std::span<char> out) {
        ZSTD_inBuffer from{in.data(), in.size(), 0};
        ZSTD_outBuffer to{out.data(), out.size(), 0};
        const std::size_t status = ::ZSTD_decompressStream(context.get(), &to, &from);
        return Step{from.pos, to.pos, status == 0,
                    ::ZSTD_isError(status) != 0 ? ::ZSTD_getErrorName(status) : nullptr};
    });
}

}  // namespace

platform::File open_unpacked(const std::string& path) {
    platform::File file = platform::File::open_to_read(path);
    std::string magic(4, '\0');
    magic.resize(file.read_at(0, magic.data(), magic.size()));
    if (magic.starts_with("\x1F\x8B")) {
        return unpack_gzip(file);
    }
    // The second magic number starts a skippable frame, which pzstd writes.
    if (magic == "\x28\xB5\x2F\xFD" || magic == "\x50\x2A\x4D\x18") {
        return unpack_zstd(file);
    }
    return file;
}

}  // namespace takt::frontend
