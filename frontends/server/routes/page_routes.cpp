// The built-in page, or the files of a developer's own page in its place.

#include "server/page.hpp"
#include "server/routes/handlers.hpp"

#include <takt/platform.hpp>

#include <filesystem>

namespace takt::frontend {
namespace {

namespace fs = std::filesystem;

const char* content_type_of(const fs::path& file) {
    static const std::map<std::string, const char*> types{
        {".html", "text/html; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".mjs", "text/javascript; charset=utf-8"},
        {".txt", "text/plain; charset=utf-8"},
        {".json", "application/json"},
        {".map", "application/json"},
        {".wasm", "application/wasm"},
        {".svg", "image/svg+xml"},
        {".png", "image/png"},
        {".jpg", "image/jpeg"},
        {".jpeg", "image/jpeg"},
        {".gif", "image/gif"},
        {".webp", "image/webp"},
        {".ico", "image/x-icon"},
        {".woff2", "font/woff2"},
        {".mp3", "audio/mpeg"},
        {".ogg", "audio/ogg"},
        {".wav", "audio/wav"}};
    const auto found = types.find(ascii_lower(file.extension().string()));
    return found == types.end() ? "application/octet-stream" : found->second;
}

// Only files of the kinds above are sent, so a script, a key or a database in the folder stays
// there.
Reply file_of_page(const std::string& folder, const std::string& path) {
    constexpr std::uintmax_t largest = 64 << 20;
    std::error_code failed;
    const fs::path root = fs::canonical(folder, failed);
    const fs::path file =
        fs::canonical(root.string() + path + (path.ends_with('/') ? "index.html" : ""), failed);
    const std::string within = '/' + file.lexically_relative(root).string();
    const char* const type = content_type_of(file);
    if (failed || within.find("/.") != std::string::npos || !fs::is_regular_file(file, failed) ||
        std::string_view{type} == "application/octet-stream") {
        throw HttpError{404,
                        "the page has no file " + in_quotes(path) + " of a kind that is served"};
    }
    if (fs::file_size(file) > largest) {
        throw HttpError{500, "the page's file " + in_quotes(path) + " is over the limit of 64 MiB"};
    }
    return {200, platform::File::open_to_read(file).read_all(), type};
}

}  // namespace

void send_page(const RouteCall& call) {
    static const std::map<std::string, SharedText> built_in{{"/", shared_text(page_html)},
                                                            {"/play.css", shared_text(page_css)},
                                                            {"/play.js", shared_text(page_js)}};
    const std::string& path = call.target.path();
    if (const std::string& folder = call.services.options.page; !folder.empty()) {
        return call.lobby.answer_on_worker(
            [folder, file = percent_decoded(path, false)] { return file_of_page(folder, file); },
            call.answer);
    }
    Reply reply{200, built_in.at(path), content_type_of(path == "/" ? "index.html" : path)};
    reply.is_built_in_page = true;
    call.answer(reply);
}

}  // namespace takt::frontend
