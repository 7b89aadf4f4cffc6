#include "demoforge/glyph/svg.h"

#include <fmt/core.h>

namespace demoforge::glyph {
namespace {

template <class Points>
std::string closed_path(const Points& points) {
  std::string path = "M";
  for (const Vec2 point : points) path += fmt::format("{:.3f},{:.3f} ", point.x, point.y);
  return path + "Z";
}

}  // namespace

std::string to_svg(const Body& body) {
  std::string outline;
  for (const Ring& ring : body.rings) outline += closed_path(ring.points);
  std::string mesh;
  for (const Triangle& triangle : body.triangles) mesh += closed_path(triangle);
  const Box view = bounds(body.rings).grown(8);
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="{:.3f} {:.3f} {:.3f} {:.3f}">
<path d="{}" fill="#ed7e43" stroke="#1a282f" stroke-width="0.6"/>
<path d="{}" fill="none" stroke="#1a282f" stroke-width="0.2" stroke-linejoin="round"/>
<circle r="1.5" fill="#2b9a8f"/>
</svg>
)",
      view.low.x, view.low.y, view.size().x, view.size().y, outline, mesh);
}

}  // namespace demoforge::glyph
