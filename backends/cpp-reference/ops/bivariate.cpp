#include <algorithm>

#include "../registry.hpp"

namespace zd {
namespace {

// The remainder with the sign of the dividend. Where it jumps, only its slope by y does too.
Num fmod(X x, X y) {
  if (x.is_integer() && y.is_integer()) {
    require(bool(y), "integer division by zero");
    return x.whole % y.whole;
  }
  const Real rest = std::fmod(x.re(), y.re());
  const Num result = chain(x, y, rest, 1, -std::round((x.re() - rest) / y.re()));
  return rest == 0 && x && y.varies() ? singular(result) : result;
}

// The remainder with the sign of the divisor, as in Python.
Num remainder(Xs xs, C call) {
  X x = xs[0], y = xs[1];
  const Num rest = fmod(x, y);
  if (!rest && !rest.is_integer()) {
    const Real zero = std::copysign(Real(0), (call.flag("zero_follows_dividend") ? x : y).re());
    return y.varies() ? singular(zero) : chain(x, zero, 1);
  }
  if (!rest) return rest;
  return (rest.re() < 0) != (y.re() < 0) ? rest + y : rest;
}

Num floor_divide(X x, X y) {
  const Num rest = fmod(x, y);
  const bool below = rest && (rest.re() < 0) != (y.re() < 0);
  if (rest.is_integer()) return x.whole / y.whole - below;
  if (!y) return x / y;
  const Real whole = std::round((x.re() - rest.re()) / y.re()) - below;
  return whole == 0 ? std::copysign(Real(0), x.re() / y.re()) : whole;
}

Num trunc_divide(X x, X y) {
  if (!x.is_integer() || !y.is_integer()) return std::trunc(x.re() / y.re());
  require(bool(y), "integer division by zero");
  return x.whole / y.whole;
}

Num atan2(X y, X x) {
  const Real square = x.re() * x.re() + y.re() * y.re();
  return chain(y, x, std::atan2(y.re(), x.re()), x.re() / square, -y.re() / square);
}

Num hypot(X x, X y) {
  const Real size = std::hypot(x.re(), y.re());
  return chain(x, y, size, x.re() / size, y.re() / size);
}

Num copysign(X x, X y) {
  return std::signbit(y.re()) ? -abs(x) : abs(x);
}

// The attributes describe the dtype, whose grid of numbers is walked.
Num nextafter(Xs xs, C call) {
  const Real x = xs[0].re(), y = xs[1].re();
  if (std::isnan(x) || std::isnan(y)) return kNaN;
  if (x == y) return singular(y);
  if (std::isinf(x)) return std::copysign(call.number("largest").re(), x);
  const Real beyond = std::fabs(std::nextafter(x, y));
  const int binade = std::ilogb(std::max(beyond, call.number("tiny").re()));
  const Real next = x + std::copysign(std::ldexp(call.number("eps").re(), binade), y - x);
  return chain(xs[0], next == 0 ? std::copysign(next, x) : next, Real(1));
}

Num ldexp(X x, X n) {
  if (x.is_complex()) return complex(ldexp(real(x), n), ldexp(imag(x), n));
  if (isnan(n)) return kNaN;
  const Real reach = std::numeric_limits<Real>::max_exponent - 1;
  const int exponent = std::lround(std::clamp(n.re(), -reach, reach));
  const Real scaled = std::ldexp(x.re(), exponent);
  return chain(x, n, scaled, std::ldexp(Real(1), exponent), scaled * std::log(2.0L));
}

Num heaviside(X x, X at_zero) {
  if (isnan(x)) return x;
  return x ? lift(x.re() > 0, x.kind) : at_zero;
}

// log(base^x + base^y) / log(base), where `scale` is log(base).
Num log_of_sum(X x, X y, Real scale) {
  if (isnan(x) || isnan(y)) return kNaN;
  X high = x.re() < y.re() ? y : x, low = x.re() < y.re() ? x : y;
  if (isinf(high)) return high;
  // Each share is computed apart, as one minus the other would lose the smaller.
  const Real ratio = std::exp((low.re() - high.re()) * scale);
  return chain(high, low, high.re() + std::log1p(ratio) / scale, 1 / (1 + ratio), ratio / (1 + ratio));
}

// x * logarithm, which is 0 at x = 0 unless y is NaN.
Num times_logarithm(X x, X y, X logarithm) {
  return x || isnan(y) || isfinite(logarithm) ? x * logarithm : singular(0.0);
}

const Family bivariate([] {
  elementwise("remainder", remainder);
  binary("fmod", fmod);
  binary("floor_divide", floor_divide);
  binary("trunc_divide", trunc_divide);
  binary("fmax", [](X a, X b) { return isnan(a) || a < b ? b : a; });
  binary("fmin", [](X a, X b) { return isnan(a) || b < a ? b : a; });
  binary("atan2", atan2);
  binary("hypot", hypot);
  binary("copysign", copysign);
  elementwise("nextafter", nextafter);
  binary("ldexp", ldexp);
  binary("heaviside", heaviside);
  elementwise("logaddexp", [](Xs xs, C call) {
    if (!xs[0].is_complex()) return log_of_sum(xs[0], xs[1], 1);
    return call.flag("keeps_branch") ? logsumexp_around(xs, constant(max(xs))) : logsumexp(xs);
  });
  binary("logaddexp2", [](X x, X y) { return log_of_sum(x, y, std::log(2.0L)); });
  binary("float_power", pow);
  binary("complex", complex);
  binary("polar", [](X radius, X angle) { return complex(radius * cos(angle), radius * sin(angle)); });
  binary("xlogy", [](X x, X y) { return times_logarithm(x, y, log(y)); });
  binary("xlog1py", [](X x, X y) { return times_logarithm(x, y, log1p(y)); });
  elementwise("rsub", [](Xs xs, C call) { return xs[1] - call.number("alpha") * xs[0]; });
});

}  // namespace
}  // namespace zd
