#include "experiment/report/html.hpp"

#include <takt/text.hpp>

#include <spdlog/fmt/fmt.h>

#include <cmath>

namespace takt::frontend {

std::string escaped(std::string_view text) {
    std::string html;
    for (const char letter : valid_utf8(text)) {
        if (std::string_view{"&<>\"'"}.find(letter) != std::string_view::npos) {
            html += "&#" + std::to_string(int{letter}) + ';';
        } else {
            html += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
        }
    }
    return html;
}

std::string element(std::string_view tag, std::string_view html, std::string_view attributes) {
    return fmt::format("<{0}{1}{2}>{3}</{0}>", tag, attributes.empty() ? "" : " ", attributes,
                       html);
}

std::string section(std::string_view title, std::string_view html) {
    return element("section", element("h2", escaped(title)).append(html)) + '\n';
}

std::string note(std::string_view text) {
    return element("p", escaped(text), "class='note'");
}

std::string warning(std::string_view text) {
    return element("p", escaped(text), "class='warning'");
}

std::string table(const TableCells& rows) {
    std::string html;
    for (const std::vector<std::string>& row : rows) {
        const bool is_header = html.empty();
        std::string cells;
        for (const std::string& cell : row) {
            cells += element(is_header ? "th" : "td", escaped(cell));
        }
        html += (is_header ? element("thead", element("tr", cells)) : element("tr", cells)) + '\n';
    }
    return element("div", element("table", html), "class='scroll' tabindex='0'");
}

std::string collapsible(std::string_view summary, std::string_view html, bool is_printed) {
    return element("details", element("summary", escaped(summary)).append(html),
                   is_printed ? "class='printed'" : "");
}

std::string facts(const std::vector<std::pair<std::string, std::string>>& named) {
    std::string html;
    for (const auto& [name, value] : named) {
        html += element("div", element("dt", escaped(name)) + element("dd", escaped(value)));
    }
    return element("dl", html) + '\n';
}

std::string page(std::string_view title, std::string_view html) {
    const std::string nonce = hexadecimal(digest(html));
    const bool has_plots = html.find("data-plots='") != std::string_view::npos;
    return "<!DOCTYPE html>\n<html lang='en'><head><meta charset='utf-8'>\n"
           "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
           "<meta http-equiv='Content-Security-Policy' "
           "content=\"default-src 'none'; style-src 'unsafe-inline'; script-src 'nonce-" +
           nonce + "'\">\n" + element("title", escaped(title)) + element("style", report_css) +
           "</head>\n<body>" + element("main", element("h1", escaped(title)).append(html)) + '\n' +
           (has_plots ? element("script", report_js, "nonce='" + nonce + '\'') : "") +
           "</body></html>\n";
}

std::string short_number(double value) {
    return std::abs(value) >= 1e5 && std::abs(value) < 1e15 ? fmt::format("{:.0f}", value)
                                                            : fmt::format("{:.6g}", value);
}

}  // namespace takt::frontend
