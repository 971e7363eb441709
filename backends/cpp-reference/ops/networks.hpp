// What the activations, the losses, the layers and the distributions share.
#pragma once

#include "../registry.hpp"

namespace zd::networks {

inline Num square(X x) { return x * x; }

// log(1 + exp(x)), with only the exponential that cannot overflow.
inline Num soft_relu(X x) { return x.re() > 0 ? x + log1p(exp(-x)) : log1p(exp(x)); }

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

inline Lane log_softmax(Xs logits) {
  const Num top = constant(max(logits));
  const Lane shifted = each(logits, [&](X x) { return x - top; });
  const Num total = logsumexp(shifted);
  return each(shifted, [&](X x) { return x - total; });
}

// The p-norm of a - b + eps.
inline Num distance(Xs a, Xs b, C call) {
  Lane gaps;
  for (size_t k = 0; k < a.size(); ++k) gaps.push_back(a[k] - b.at(k) + call.number("eps"));
  return norm(gaps, call.number("p").re());
}

}  // namespace zd::networks
