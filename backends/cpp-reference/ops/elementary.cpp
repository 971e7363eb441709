#include "../registry.hpp"

namespace zd {
namespace {

constexpr Real kOne = 1, kLog2 = 0.693147180559945309417232121458176568L;

// A function jumps across its branch cut, so it has no derivative there.
Num unless_on_cut(X x, bool on_cut, X y) { return x.is_complex() && on_cut ? singular(y) : y; }

template <class T>
T asin_slope(T v) {
  return kOne / std::sqrt((kOne - v) * (kOne + v));
}

Num asin(X x) {
  const Num y = analytic(x, [](auto v) { return std::asin(v); },
                         [](auto v, auto) { return asin_slope(v); });
  return unless_on_cut(x, x.im() == 0 && std::fabs(x.re()) >= 1, y);
}

Num acos(X x) {
  const Num y = analytic(x, [](auto v) { return std::acos(v); },
                         [](auto v, auto) { return -asin_slope(v); });
  return unless_on_cut(x, x.im() == 0 && std::fabs(x.re()) >= 1, y);
}

Num atan(X x) {
  return analytic(x, [](auto v) { return std::atan(v); },
                  [](auto v, auto) { return kOne / (kOne + v * v); });
}

Num asinh(X x) {
  const Num y = analytic(x, [](auto v) { return std::asinh(v); },
                         [](auto v, auto) { return kOne / std::sqrt(kOne + v * v); });
  return unless_on_cut(x, x.re() == 0 && std::fabs(x.im()) >= 1, y);
}

Num acosh(X x) {
  const Num y = analytic(x, [](auto v) { return std::acosh(v); }, [](auto v, auto) {
    return kOne / (std::sqrt(v - kOne) * std::sqrt(v + kOne));
  });
  return unless_on_cut(x, x.im() == 0 && x.re() <= 1, y);
}

Num atanh(X x) {
  return analytic(x, [](auto v) { return std::atanh(v); },
                  [](auto v, auto) { return kOne / ((kOne - v) * (kOne + v)); });
}

Num tan(X x) {
  return analytic(x, [](auto v) { return std::tan(v); },
                  [](auto v, auto) { return kOne / std::cos(v) / std::cos(v); });
}

Num sinh(X x) {
  return analytic(x, [](auto v) { return std::sinh(v); },
                  [](auto v, auto) { return std::cosh(v); });
}

Num cosh(X x) {
  return analytic(x, [](auto v) { return std::cosh(v); },
                  [](auto v, auto) { return std::sinh(v); });
}

Num exp2(X x) {
  if (x.is_complex()) return exp(x * kLog2);
  return chain(x, std::exp2(x.re()), std::exp2(x.re()) * kLog2);
}

Num cbrt(X x) {
  const Real root = std::cbrt(x.re());
  return chain(x, root, 1 / (3 * root * root));
}

Num rsqrt(X x) { return unless_on_cut(x, x.im() == 0 && x.re() <= 0, 1 / sqrt(x)); }

Num sinc(X x) {
  const Num turn = kPi * x;
  if (!(std::abs(turn.value) < 1)) return sin(turn) / turn;
  // The slope of the quotient cancels near 0; that of the Taylor series does not.
  Num series = 1;
  for (int n = 24; n > 0; n -= 2) series = 1 - series * turn * turn / (n * (n + 1));
  return series;
}

Real erf_slope(Real x) { return 2 / std::sqrt(kPi) * std::exp(-x * x); }

Num erfinv(X x) {
  const Real size = std::fabs(x.re());
  if (!(size < 1)) return chain(x, size == 1 ? x.re() * kInf : kNaN, kNaN);
  // Newton's method, from a bound that is within 13% of the root.
  Real root = std::sqrt(-std::log1p(-size * size) * kPi / 4);
  for (int step = 0; step < 24; ++step) {
    const Real excess = size < 0.5L ? std::erf(root) - size : (1 - size) - std::erfc(root);
    root -= excess / erf_slope(root);
  }
  return chain(x, std::copysign(root, x.re()), 1 / erf_slope(root));
}

Num logit(X x, C call) {
  Num p = x;
  if (call.has("eps")) p = minimum(maximum(x, call.number("eps")), 1 - call.number("eps"));
  return log(p / (1 - p));
}

Num sign(X x) {
  if (x.is_complex()) return x ? x / abs(x) : singular(x);
  if (isnan(x)) return x;
  return lift((x.re() > 0) - (x.re() < 0), x.kind);
}

const Family elementary([] {
  unary("abs", abs);
  unary("exp", exp);
  unary("log", log);
  unary("sqrt", sqrt);
  unary("tanh", tanh);
  unary("exp2", exp2);
  unary("expm1", expm1);
  unary("log2", [](X x) { return log(x) / kLog2; });
  unary("log10", [](X x) { return log(x) / std::log(10.0L); });
  unary("log1p", log1p);
  unary("rsqrt", rsqrt);
  unary("cbrt", cbrt);
  unary("reciprocal", [](X x) { return 1 / x; });
  unary("sin", sin);
  unary("cos", cos);
  unary("tan", tan);
  unary("asin", asin);
  unary("acos", acos);
  unary("atan", atan);
  unary("sinh", sinh);
  unary("cosh", cosh);
  unary("asinh", asinh);
  unary("acosh", acosh);
  unary("atanh", atanh);
  unary("sinc", sinc);
  unary("deg2rad", [](X x) { return x * (kPi / 180); });
  unary("rad2deg", [](X x) { return x * (180 / kPi); });
  unary("erf", [](X x) { return chain(x, std::erf(x.re()), erf_slope(x.re())); });
  unary("erfc", erfc);
  unary("erfinv", erfinv);
  unary("logit", logit);
  unary("square", [](X x) { return x * x; });
  unary("negative", [](X x) { return -x; });
  unary("positive", [](X x) { return x; });
  unary("sign", sign);
  unary("sgn", sign);
});

}  // namespace
}  // namespace zd
