#include "num.hpp"

#include <algorithm>

namespace zd {

Span span;

namespace {

using Bits = unsigned __int128;

Num tracked(Num x) {
  const Real size = std::max(std::fabs(x.re()), std::fabs(x.im()));
  if (size > 0 && size < kInf) {
    span.smallest = std::min(span.smallest, size);
    span.largest = std::max(span.largest, size);
  }
  return x;
}

// An operand that does not vary contributes nothing, even where its slope is infinite.
template <class T>
T along(T tangent, T slope) {
  return tangent == T(0) ? T(0) : tangent * slope;
}

// Applies `f(a, da, b, db)` in real arithmetic where it can, to keep IEEE's special cases.
template <class F>
Num inexact(const Num& a, const Num& b, F f) {
  if (a.is_complex() || b.is_complex()) return tracked(f(a.value, a.tangent, b.value, b.tangent));
  return tracked(f(a.re(), a.tangent.real(), b.re(), b.tangent.real()));
}

bool integers(const Num& a, const Num& b) { return a.is_integer() && b.is_integer(); }

Num integer_power(Int base, Int exponent) {
  if (exponent < 0) return base == 1 || base == -1 ? (exponent % 2 ? base : Int(1)) : Int(0);
  Bits result = 1;
  for (Bits square = base; exponent; exponent >>= 1, square *= square)
    if (exponent & 1) result *= square;
  return Int(result);
}

// The general routine takes as long as a whole norm without it.
Real power(Real x, Real y) {
  if (y == 2) return x * x;
  if (x > 0 && std::fabs(y) == 0.5L) return y > 0 ? std::sqrt(x) : 1 / std::sqrt(x);
  return std::pow(x, y);
}

Complex power(Complex x, Complex y) { return y == Complex(0) ? Complex(1) : std::pow(x, y); }

}  // namespace

Num lift(Num x, Kind kind) {
  x.kind = std::max(x.kind, kind);
  return x;
}

Num operator+(const Num& a, const Num& b) {
  if (integers(a, b)) return Int(Bits(a.whole) + Bits(b.whole));
  return inexact(a, b, [](auto x, auto dx, auto y, auto dy) { return Num(x + y, dx + dy); });
}

Num operator-(const Num& a, const Num& b) {
  if (integers(a, b)) return Int(Bits(a.whole) - Bits(b.whole));
  return inexact(a, b, [](auto x, auto dx, auto y, auto dy) { return Num(x - y, dx - dy); });
}

Num operator*(const Num& a, const Num& b) {
  if (integers(a, b)) return Int(Bits(a.whole) * Bits(b.whole));
  return inexact(a, b, [](auto x, auto dx, auto y, auto dy) {
    return Num(x * y, along(dx, y) + along(dy, x));
  });
}

Num operator/(const Num& a, const Num& b) {
  return inexact(a, b, [](auto x, auto dx, auto y, auto dy) {
    return Num(x / y, along(dx, Real(1) / y) - along(dy, x / y / y));
  });
}

Num operator-(const Num& a) {
  if (a.is_integer()) return Int(-Bits(a.whole));
  return a.is_complex() ? Num(-a.value, -a.tangent) : Num(-a.re(), -a.tangent.real());
}

bool operator==(const Num& a, const Num& b) {
  return integers(a, b) ? a.whole == b.whole : a.value == b.value;
}

bool operator<(const Num& a, const Num& b) {
  if (integers(a, b)) return a.whole < b.whole;
  return a.re() == b.re() ? a.tangent.real() < b.tangent.real() : a.re() < b.re();
}

bool operator<=(const Num& a, const Num& b) { return !isnan(a) && !isnan(b) && !(b < a); }

Num chain(const Num& x, Real value, Real slope) {
  return tracked(Num(value, along(x.tangent.real(), slope)));
}

Num chain(const Num& x, Complex value, Complex slope) {
  return tracked(Num(value, along(x.tangent, slope)));
}

Num chain(const Num& x, const Num& y, Real value, Real slope_x, Real slope_y) {
  return tracked(Num(value, along(x.tangent.real(), slope_x) + along(y.tangent.real(), slope_y)));
}

bool isnan(const Num& x) { return std::isnan(x.re()) || std::isnan(x.im()); }
bool isinf(const Num& x) { return std::isinf(x.re()) || std::isinf(x.im()); }

Num real(const Num& z) { return z.is_complex() ? Num(z.re(), z.tangent.real()) : z; }
Num imag(const Num& z) { return z.is_integer() ? Num(0) : Num(z.im(), z.tangent.imag()); }
Num conj(const Num& z) { return z.is_complex() ? Num(std::conj(z.value), std::conj(z.tangent)) : z; }

Num complex(const Num& re, const Num& im) {
  return Num(Complex(re.re(), im.re()), Complex(re.tangent.real(), im.tangent.real()));
}

Num constant(Num x) {
  x.tangent = 0;
  return x;
}

Num singular(Num x) {
  x.tangent = kNaN;
  return x;
}

Num abs(const Num& x) {
  if (x.is_integer()) return x.whole < 0 ? -x : x;
  if (!x.is_complex()) return chain(x, std::fabs(x.re()), x < 0 ? -1 : 1);
  const Real size = std::abs(x.value);
  if (size == 0) return Num(size, std::abs(x.tangent));
  return chain(real(x), imag(x), size, x.re() / size, x.im() / size);
}

Num exp(const Num& x) {
  return analytic(x, [](auto v) { return std::exp(v); }, [](auto, auto y) { return y; });
}

Num expm1(const Num& x) {
  if (!x.is_complex()) return chain(x, std::expm1(x.re()), std::exp(x.re()));
  const Real half = std::sin(x.im() / 2);
  const Complex whole = std::exp(x.value);
  const Real re = std::expm1(x.re()) * std::cos(x.im()) - 2 * half * half;
  return chain(x, Complex(re, whole.imag()), whole);
}

Num log(const Num& x) {
  return analytic(x, [](auto v) { return std::log(v); }, [](auto v, auto) { return Real(1) / v; });
}

Num log1p(const Num& x) {
  if (!x.is_complex()) return chain(x, std::log1p(x.re()), 1 / (1 + x.re()));
  const Complex shifted = Real(1) + x.value;
  Complex value = std::log(shifted);
  if (std::abs(x.value) < 0.5L) value.real(std::log1p(2 * x.re() + std::norm(x.value)) / 2);
  return chain(x, value, Real(1) / shifted);
}

Num sqrt(const Num& x) {
  return analytic(x, [](auto v) { return std::sqrt(v); }, [](auto, auto y) { return 0.5L / y; });
}

Num sin(const Num& x) {
  return analytic(x, [](auto v) { return std::sin(v); }, [](auto v, auto) { return std::cos(v); });
}

Num cos(const Num& x) {
  return analytic(x, [](auto v) { return std::cos(v); }, [](auto v, auto) { return -std::sin(v); });
}

Num tanh(const Num& x) {
  return analytic(x, [](auto v) { return std::tanh(v); },
                  [](auto v, auto) { return Real(1) / std::cosh(v) / std::cosh(v); });
}

Num erfc(const Num& x) {
  return chain(x, std::erfc(x.re()), -2 / std::sqrt(kPi) * std::exp(-x.re() * x.re()));
}

Num sigmoid(const Num& x) {
  // Only the exponential that cannot overflow is taken.
  const Num small = exp(x.re() < 0 ? x : -x);
  return (x.re() < 0 ? small : Num(1)) / (1 + small);
}

Num pow(const Num& base, const Num& exponent) {
  if (integers(base, exponent)) return integer_power(base.whole, exponent.whole);
  return inexact(base, exponent, [](auto x, auto dx, auto y, auto dy) {
    using T = decltype(x);
    const T value = power(x, y);
    const T by_base = dx == T(0) ? dx : dx * y * power(x, y - Real(1));
    return Num(value, by_base + (dy == T(0) ? dy : dy * value * std::log(x)));
  });
}

Num maximum(const Num& a, const Num& b) { return isnan(b) || a < b ? b : a; }
Num minimum(const Num& a, const Num& b) { return isnan(b) || b < a ? b : a; }

}  // namespace zd
