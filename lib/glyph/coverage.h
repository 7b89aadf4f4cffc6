#pragma once

#include <vector>

#include "demoforge/glyph/body.h"

namespace demoforge::glyph {

// The exact share of a glyph's area that lies on a second copy of it.
class Coverage {
 public:
  explicit Coverage(std::vector<Ring> rings);

  double operator()(const Pose& pose, const Pose& goal) const;

  // 4, 2 or 1: how many quarter turns leave at least `overlap` of the glyph on itself.
  int symmetry_order(double overlap) const;

 private:
  // An edge as a function of x.
  struct Edge {
    Edge(Vec2 from, Vec2 to);
    double y_at(double x) const { return left_y + slope * (x - left); }

    double left;
    double right;
    double left_y;
    double slope;
    double sign;  // +1 if the ring runs along it towards +x
  };

  size_t strip_of(double x) const;

  std::vector<Ring> rings_;
  double area_;
  double radius_;
  Box box_;
  std::vector<Edge> edges_;                  // sorted by their left end
  std::vector<size_t> first_edge_of_strip_;  // the first that starts in or after a strip
  std::vector<std::vector<Edge>> entering_;  // those that reach into a strip from its left
};

}  // namespace demoforge::glyph
