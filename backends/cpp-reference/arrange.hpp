// What the ops that rearrange elements share.
#pragma once

#include <numeric>

#include "registry.hpp"

namespace zd {

// The position that a 0-D tensor stands for.
inline long whole_number(const Tensor& x) {
  require(x.rank() == 0, "only a 0-D tensor stands for a number");
  return static_cast<long>(x.item().re());
}

// A list of sizes: the attribute, or the 0-D operand of that name as its only entry.
inline Shape sizes(C call, const std::string& name) {
  const Tensor* entry = call.keyword(name);
  return entry ? Shape{whole_number(*entry)} : call.integers(name);
}

inline std::vector<long> all_axes(const Tensor& x) {
  std::vector<long> axes(x.rank());
  std::iota(axes.begin(), axes.end(), 0L);
  return axes;
}

// `axis` counted from the front, for an op that needs the axis to exist.
inline long real_axis(long axis, long rank) {
  require(rank > 0, "a 0-D tensor has no axis");
  return normalize_axis(axis, rank);
}

// The same for the first operand, which may be 0-D if the dialect says so.
inline long existing_axis(C call, long axis) {
  const long rank = call[0].rank();
  return real_axis(axis, rank ? rank : call.flag("missing_axis_accepted"));
}

inline Tensor flat(const Tensor& x) { return {{x.size()}, x.data}; }

// `x` with axes of length 1 added: in front up to rank 2, then behind.
inline Tensor at_least(long rank, Tensor x) {
  while (x.rank() < rank) x.shape.insert(x.rank() < 2 ? x.shape.begin() : x.shape.end(), 1);
  return x;
}

// The slices of `x` at `positions` along `axis`, whose shape takes the place of that axis.
inline Tensor pick(const Tensor& x, long axis, const Tensor& positions) {
  Shape shape = x.shape;
  shape.insert(shape.erase(shape.begin() + axis), positions.shape.begin(), positions.shape.end());
  return tabulate(shape, [&](Index at) {
    const auto first = at.begin() + axis, last = first + positions.rank();
    const long position = positions[Index(first, last)].whole;
    at.insert(at.erase(first, last), position);
    return x[at];
  });
}

// The slices of `x` along `axis`, each without that axis.
inline Tensors unstack(const Tensor& x, long axis) {
  axis = real_axis(axis, x.rank());
  Tensors parts;
  for (long position = 0; position < x.shape[axis]; ++position)
    parts.push_back(select(x, axis, position));
  return parts;
}

// The integers of Python's `range`.
inline Tensor range(long start, long stop, long step = 1) {
  Lane all;
  for (long n = start; step > 0 ? n < stop : n > stop; n += step) all.push_back(n);
  return {{static_cast<long>(all.size())}, all};
}

// The positions that a slice with a positive step picks from an axis of this extent.
inline Tensor slice_positions(long extent, long start, long stop, long step) {
  require(step > 0, "the step must be positive");
  auto clamped = [&](long n) { return n < 0 ? std::max(n + extent, 0L) : std::min(n, extent); };
  return range(clamped(start), clamped(stop), step);
}

// A tensor like `x` that holds the row-major position of each element. An op that reads from it
// tells where the matching write goes.
inline Tensor places(const Tensor& x) { return {x.shape, range(0, x.size()).data}; }

// `x` with one value written to, or added at, each of the `places`.
inline Tensor written(Tensor x, const Tensor& places, const Tensor& values, bool add = false) {
  require(places.size() == values.size(), "each place needs one value");
  for (long k = 0; k < places.size(); ++k) {
    Num& element = x.data.at(places.data[k].whole);
    element = add ? element + values.data[k] : values.data[k];
  }
  return x;
}

}  // namespace zd
