#include <algorithm>

#include "apps/site/records/printing.hpp"
#include "apps/site/report/document.hpp"
#include "apps/site/report/figures.hpp"
#include "apps/site/report/formats/style.hpp"

namespace runnel::site::report {
namespace {

/// An empty text gives no element.
std::string element(const char* tag, const std::string& text, const char* attributes = "") {
  return text.empty() ? "" : fmt::format("<{0}{1}>{2}</{0}>", tag, attributes, escape_markup(text));
}

double scale_of(const Panel& panel) {
  double scale = panel.least_scale;
  for (const Entry& entry : panel.entries) {
    const Bar bar = entry.bar.value_or(Bar{});
    scale = std::max({scale, bar.length.value_or(0), bar.second.value_or(0), bar.tick.value_or(0),
                      bar.whisker ? bar.whisker->second : 0});
  }
  return scale;
}

/// An entry with the name of the one before it stands under that name.
std::string entry_html(const Entry& entry, const Entry* before, double scale) {
  const bool same_name =
      before != nullptr && before->name == entry.name && before->context == entry.context;
  const std::string classes = listed({entry.style ? classes_of(*entry.style) : "",
                                      same_name ? "same" : "", entry.alarming ? "alarming" : ""},
                                     " ");
  const std::string name =
      same_name
          ? ""
          : element("span", entry.name, entry.style ? R"( class="name dot")" : R"( class="name")") +
                element("p", entry.context);
  return fmt::format(R"(<li class="{}">{}<div class="row"><small>{}</small>{}</div>{}</li>)",
                     classes, name, escape_markup(listed({entry.detail, entry.remark}, " · ")),
                     element("b", entry.figure), entry.bar ? draw(*entry.bar, scale) : "") +
         "\n";
}

std::string panel_html(const Panel& panel) {
  std::string html = panel.title.empty() ? R"(<article class="wide">)" : "<article>";
  html += element("h3", panel.title) + element("p", panel.subtitle);
  if (panel.plot) html += draw(*panel.plot);
  html += "<ul>\n";
  const double scale = scale_of(panel);
  const Entry* before = nullptr;
  for (const Entry& entry : panel.entries) {
    html += entry_html(entry, before, scale);
    before = &entry;
  }
  return html + "</ul>" + element("p", panel.footnote) + "</article>\n";
}

std::string section_html(const Section& section) {
  std::string html = element("h2", section.title);
  if (section.panels.empty()) return html + element("p", section.if_empty, R"( class="empty")");
  html += element("p", listed({section.explanation, section.key}, " ")) + R"(<div class="cards">)";
  for (const Panel& panel : section.panels) html += panel_html(panel);
  return html + "</div>";
}

}  // namespace

std::string to_html(const Document& document) {
  std::string links;
  std::string sections;
  int number = 0;
  for (const Section& section : document.sections) {
    ++number;
    links += fmt::format("<a href=\"#section-{}\">{}</a>\n", number, escape_markup(section.title));
    sections +=
        fmt::format("<section id=\"section-{}\">{}</section>\n", number, section_html(section));
  }
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8"/>
<meta name="viewport" content="width=device-width, initial-scale=1"/>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:"/>
<link rel="icon" href="data:,"/>
<title>{0}</title>
<style>{1}</style>
</head>
<body>
<header><h1>{0}</h1><p>{2}</p><nav>
{3}</nav></header>
<main>
{4}</main>
</body>
</html>
)",
                     escape_markup(document.title), style_sheet, escape_markup(document.summary),
                     links, sections);
}

}  // namespace runnel::site::report
