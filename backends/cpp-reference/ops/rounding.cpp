#include "../registry.hpp"

namespace zd {
namespace {

// Rounds each part of `x`. The result is flat, so it carries no derivative.
Num rounded(X x, Real (*f)(Real)) {
  if (x.is_integer()) return x;
  return x.is_complex() ? Num(Complex(f(x.re()), f(x.im()))) : Num(f(x.re()));
}

Num round_decimals(X x, C call) {
  const long decimals = call.integer("decimals");
  const Real power = std::pow(10.0L, std::labs(decimals));
  if (decimals < 0) return rounded(x / power, std::nearbyint) * power;
  return rounded(x * power, std::nearbyint) / power;
}

// Registers an elementwise op with two results.
void parts(const std::string& name, Num (*first)(X), Num (*second)(X)) {
  multiple(name, [=](C call) {
    return Tensors{map(call.operands, [=](Xs xs) { return first(xs[0]); }),
                   map(call.operands, [=](Xs xs) { return second(xs[0]); })};
  });
}

Num trunc(X x) { return rounded(x, std::trunc); }

Num signed_fraction(X x) {
  Real whole;
  return chain(x, std::modf(x.re(), &whole), 1);
}

Num exponent(X x) { return x && isfinite(x) ? std::ilogb(x.re()) + 1 : 0; }

Num mantissa(X x) {
  const Num y = x * std::ldexp(1.0L, -static_cast<int>(exponent(x).whole));
  if (!x || !isfinite(x)) return singular(y);
  // It jumps at every power of two, below which its slope is twice as steep.
  return abs(y) < 0.5 ? Num(y.re(), 2 * y.tangent.real()) : y;
}

Num nan_to_num(X x, C call) {
  if (x.is_complex()) return complex(nan_to_num(real(x), call), nan_to_num(imag(x), call));
  if (isfinite(x)) return x;
  const char* name = isnan(x) ? "nan" : x.re() > 0 ? "posinf" : "neginf";
  if (call.has(name)) return call.number(name);
  return std::copysign(call.number("largest").re(), x.re());
}

const Family rounding([] {
  unary("ceil", [](X x) { return rounded(x, std::ceil); });
  unary("floor", [](X x) { return rounded(x, std::floor); });
  unary("trunc", trunc);
  unary("round", [](X x) { return rounded(x, std::nearbyint); });
  unary("round_decimals", round_decimals);
  unary("frac", [](X x) { return x - trunc(x); });
  parts("modf", signed_fraction, trunc);
  parts("frexp", mantissa, exponent);
  unary("nan_to_num", nan_to_num);
});

}  // namespace
}  // namespace zd
