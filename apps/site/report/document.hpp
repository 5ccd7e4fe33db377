// A report's content, free of any markup. Every string is plain text, which its writer escapes.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace runnel::site::report {

/// A platform has one colour throughout, and portable kernels are drawn lighter.
struct Style {
  std::size_t colour = 0;
  bool light = false;
};

/// All the bars of a panel are in one unit, since they share a scale.
struct Bar {
  std::optional<double> length{};
  std::optional<std::pair<double, double>> whisker{};
  std::optional<double> second{};  ///< A thin bar below the first.
  std::optional<double> tick{};
};

/// A line of a panel, or a row of a table.
struct Entry {
  std::string name;
  std::string detail{};
  std::string figure{};
  std::string remark{};
  std::optional<Style> style{};
  std::optional<Bar> bar{};
  bool alarming = false;
  std::string context{};  ///< Neighbours with the same name and context show it once.
};

/// Both coordinates run from 0 to 1, from the plot's lower left corner.
struct Point {
  double x;
  double y;
};

struct Plot {
  struct Axis {
    std::string title;
    std::vector<std::pair<double, std::string>> ticks;
  };
  struct Line {
    std::vector<Point> points;
    Style style;
  };
  struct Marker {
    Point at;
    Style style;
    std::string tooltip;
    std::string label{};
    bool failed = false;
  };

  Axis x;
  Axis y;
  std::vector<Line> lines{};
  std::vector<Marker> markers{};
};

struct Panel {
  std::string title;
  std::string subtitle;
  std::array<const char*, 5> headings;  ///< They head name, detail, figure, remark, context.
  std::vector<Entry> entries{};
  std::string footnote{};
  double least_scale = 0;  ///< The bars' full width stands for this, or for the longest.
  std::optional<Plot> plot{};
};

struct Section {
  std::string title;
  std::string explanation;
  std::string key;       ///< It says how to read the drawings.
  std::string if_empty;  ///< It says what it would take to fill the section.
  std::vector<Panel> panels{};

  /// Leaves out a panel with no entries.
  void add(Panel panel) {
    if (!panel.entries.empty()) panels.push_back(std::move(panel));
  }
};

struct Document {
  std::string title;
  std::string summary;
  std::vector<Section> sections;
};

std::string to_html(const Document& document);
std::string to_markdown(const Document& document);

// The HTML holds these drawings.
std::string classes_of(const Style& style);
/// `scale` is the value at the full width.
std::string draw(const Bar& bar, double scale);
std::string draw(const Plot& plot);

}  // namespace runnel::site::report
