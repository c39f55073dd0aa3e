#include <fmt/core.h>

#include <array>

#include "results/render/document.hpp"
#include "results/render/markup.hpp"

namespace saunter {
namespace {

constexpr std::string_view page_style = R"css(
body{margin:0 auto;max-width:62rem;padding:1.5rem 1rem 4rem;font:16px/1.5 system-ui,sans-serif;color:#1c1c1c;background:#fff}
h1{font-size:1.7rem;line-height:1.2;margin:.5rem 0}
h2{font-size:1.25rem;margin:2.4rem 0 .6rem;padding-bottom:.2rem;border-bottom:1px solid #ddd}
h1,p{overflow-wrap:anywhere}
p{max-width:48rem;margin:.6rem 0}
.note,figcaption{color:#555;font-size:.875rem}
.quotation{margin:0;padding:.4rem 1rem;border-left:3px solid #ccc;font-family:Georgia,serif}
.callout{margin:1.2rem 0;padding:.5rem 1rem;border-left:6px solid;border-radius:4px}
.callout strong{font-size:1.15rem}
.good{border-color:#009E73;background:#ebf7f3}.caution{border-color:#E69F00;background:#fdf6e6}
.bad{border-color:#D55E00;background:#fcf0e8}
.table{overflow-x:auto;margin:1rem 0}
table{border-collapse:collapse;font-size:.925rem;font-variant-numeric:tabular-nums}
th,td{padding:.3rem 1.4rem .3rem 0;text-align:left;vertical-align:top;border-bottom:1px solid #eee}
th{border-bottom:1px solid #888;vertical-align:bottom}
th:last-child,td:last-child{padding-right:0}
.r{text-align:right}td.r{white-space:nowrap}
.figures{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(100%,24rem),1fr));gap:1.5rem;margin:1rem 0}
figure{margin:0;max-width:36rem;break-inside:avoid}
figure>svg{display:block;width:100%;height:auto}
@media(max-width:40rem){table{font-size:.72rem}th,td{padding-right:.45rem}td.r{white-space:normal}}
@media print{h2{break-after:avoid}}
)css";

std::string html_row(const Table& table, const std::vector<std::string>& cells, std::string_view tag) {
  std::string html = "<tr>";
  for (std::size_t i = 0; i < cells.size(); ++i) {
    html += fmt::format("<{0}{1}>{2}</{0}>", tag, table.is_right_aligned(i) ? R"( class="r")" : "", escaped(cells[i]));
  }
  return html + "</tr>\n";
}

std::string html_of(const Heading& heading) { return fmt::format("<h2>{}</h2>", escaped(heading.text)); }

std::string html_of(const Paragraph& paragraph) {
  static constexpr std::array<std::string_view, 3> classes{"", R"( class="note")", R"( class="quotation")"};
  return fmt::format("<p{}>{}</p>", classes[static_cast<std::size_t>(paragraph.style)], escaped(paragraph.text));
}

std::string html_of(const Callout& callout) {
  static constexpr std::array<std::string_view, 3> tones{"good", "caution", "bad"};
  std::string html = fmt::format(R"(<div class="callout {}"><p><strong>{}</strong></p>)",
                                 tones[static_cast<std::size_t>(callout.tone)], escaped(callout.title));
  for (const std::string& line : callout.lines) html += html_of(Paragraph{line});
  return html + "</div>";
}

std::string html_of(const Table& table) {
  std::string html = R"(<div class="table"><table>)";
  if (!table.head.empty()) html += "<thead>" + html_row(table, table.head, "th") + "</thead>";
  for (const auto& row : table.rows) html += html_row(table, row, "td");
  return html + "</table></div>";
}

std::string html_of(const Figure& figure) {
  return fmt::format("<figure>{}<figcaption>{}</figcaption></figure>", figure.svg, escaped(figure.caption));
}

}  // namespace

std::string html_page(const Document& document) {
  std::string html = fmt::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{0}</title><style>{1}</style></head>
<body><h1>{0}</h1>
)",
                                 escaped(document.title), page_style);
  bool among_figures = false;
  for (const Block& block : document.blocks) {
    if (std::holds_alternative<Figure>(block) != among_figures) {
      among_figures = !among_figures;
      html += among_figures ? R"(<div class="figures">)" : "</div>";
    }
    html += std::visit([](const auto& part) { return html_of(part); }, block) + "\n";
  }
  return html + (among_figures ? "</div>" : "") + "</body></html>\n";
}

}  // namespace saunter
