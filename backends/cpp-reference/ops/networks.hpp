// What the losses, the layers and the distributions share.
#pragma once

#include "../registry.hpp"

namespace zd::networks {

inline Num square(X x) { return x * x; }

inline Num dot(Xs a, Xs b) {
  Lane products;
  for (size_t k = 0; k < a.size(); ++k) products.push_back(a[k] * b.at(k));
  return sum(products);
}

template <class F>
Lane each(Xs lane, F f) {
  Lane result;
  for (X x : lane) result.push_back(f(x));
  return result;
}

// The p-norm of a - b + eps.
inline Num distance(Xs a, Xs b, C call) {
  Lane gaps;
  for (size_t k = 0; k < a.size(); ++k) gaps.push_back(a[k] - b.at(k) + call.number("eps"));
  return norm(gaps, call.number("p").re());
}

}  // namespace zd::networks
