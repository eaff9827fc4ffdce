#include "experiment/report/html.hpp"

#include <takt/text.hpp>

#include <spdlog/fmt/fmt.h>

#include <cmath>

namespace takt::frontend {
namespace {

constexpr std::string_view style = R"(
:root { color-scheme: light dark; --ink: #1c2430; --soft: #5b6676; --line: #d9dee6; --paper: #fff;
  --wash: #f4f6f9; --c0: #0072b2; --c1: #d55e00; --c2: #009e73; --c3: #cc79a7; --c4: #b88100;
  --c5: #3b9fd6; --c6: #7b52ab; --c7: #6b7280 }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e4e8ee; --soft: #9aa5b4; --line: #333c49; --paper: #14181f; --wash: #1d232c;
    --c0: #4aa3df; --c6: #a98bd8 } }
body { font: 15px/1.45 system-ui, sans-serif; color: var(--ink); background: var(--paper);
  max-width: 1120px; margin: 24px auto; padding: 0 20px; overflow-wrap: anywhere }
h1 { font-size: 26px; margin: 0 0 8px }
h2 { font-size: 18px; margin: 28px 0 8px; border-bottom: 1px solid var(--line) }
h3 { font-size: 15px; margin: 12px 0 4px }
dl { display: flex; flex-wrap: wrap; gap: 6px 24px; margin: 8px 0 }
dt, .note { color: var(--soft); font-size: 13px }
dd { margin: 0; font-weight: 600 }
.warning { border-left: 4px solid var(--c1); background: var(--wash); padding: 8px 12px }
.plots { display: grid; gap: 12px 28px;
  grid-template-columns: repeat(auto-fill, minmax(min(440px, 100%), 1fr)) }
figure { margin: 0 }
figcaption { font-weight: 600 }
svg { width: 100%; height: auto; font-size: 12px }
svg text { fill: var(--soft) }
.grid { stroke: var(--line) }
.mark { stroke: var(--soft); stroke-dasharray: 4 4 }
.line { fill: none; stroke: currentColor; stroke-width: 2; stroke-linejoin: round }
.interval { stroke: currentColor; stroke-width: 1.5; fill: none }
circle { fill: currentColor }
.legend span { display: inline-block; margin-right: 16px; font-size: 13px }
.scroll { overflow-x: auto }
table { border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums;
  overflow-wrap: normal }
th, td { text-align: left; padding: 3px 20px 3px 0; border-bottom: 1px solid var(--line) }
summary { cursor: pointer; padding: 3px 0 }
.timeline { display: flex; flex-wrap: wrap; gap: 8px 0; margin-bottom: 8px }
.timeline a { padding: 6px 14px 2px; border-top: 3px solid var(--c0); color: var(--ink) }
.keyframe { display: none; scroll-margin-top: 120px }
.keyframe:target, .keyframe:last-child { display: block }
.keyframe:target ~ .keyframe { display: none }
)";

}  // namespace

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
        std::string cells;
        for (const std::string& cell : row) {
            cells += element(html.empty() ? "th" : "td", escaped(cell));
        }
        html += element("tr", cells) + '\n';
    }
    return element("div", element("table", html), "class='scroll'");
}

std::string collapsible(std::string_view summary, std::string_view html) {
    return element("details", element("summary", escaped(summary)).append(html));
}

std::string facts(const std::vector<std::pair<std::string, std::string>>& named) {
    std::string html;
    for (const auto& [name, value] : named) {
        html += element("div", element("dt", escaped(name)) + element("dd", escaped(value)));
    }
    return element("dl", html) + '\n';
}

std::string page(std::string_view title, std::string_view html) {
    return "<!DOCTYPE html>\n<html lang='en'><head><meta charset='utf-8'>\n"
           "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
           "<meta http-equiv='Content-Security-Policy' "
           "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n" +
           element("title", escaped(title)) + element("style", style) + "</head>\n" +
           element("body", element("h1", escaped(title)).append(html)) + "</html>\n";
}

std::string short_number(double value) {
    return std::abs(value) >= 1e5 && std::abs(value) < 1e15 ? fmt::format("{:.0f}", value)
                                                            : fmt::format("{:.6g}", value);
}

}  // namespace takt::frontend
