// The order that sorts, searches and quantiles share.
#pragma once

#include <algorithm>
#include <numeric>

#include "tensor.hpp"

namespace zd {

// NaN comes last.
inline bool precedes(const Num& a, const Num& b) { return !isnan(a) && (isnan(b) || a < b); }

// The positions of the elements in sorted order. Equal elements keep their order.
inline Index ranking(const Lane& lane, bool descending = false) {
  Index order(lane.size());
  std::iota(order.begin(), order.end(), 0L);
  std::stable_sort(order.begin(), order.end(), [&](long a, long b) {
    return descending ? precedes(lane[b], lane[a]) : precedes(lane[a], lane[b]);
  });
  return order;
}

// The k-th smallest element, from 0. Among three equal elements no single one moves the middle
// one, so one-sided derivatives do not bound its gradient, and a tie is not judged.
inline Num order_statistic(const Lane& lane, long k) {
  const Num& x = lane[ranking(lane).at(k)];
  return std::count(lane.begin(), lane.end(), x) > 1 ? singular(x) : x;
}

}  // namespace zd
