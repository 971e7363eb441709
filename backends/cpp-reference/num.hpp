// The one scalar type of the reference: an exact integer, or a real or complex dual number.
#pragma once

#include <cmath>
#include <complex>
#include <limits>
#include <type_traits>

namespace zd {

using Int = __int128;
using Real = long double;
using Complex = std::complex<Real>;

constexpr Real kInf = std::numeric_limits<Real>::infinity();
constexpr Real kNaN = std::numeric_limits<Real>::quiet_NaN();
constexpr Real kPi = 3.14159265358979323846264338327950288L;

// Ordered so that mixing two kinds gives the greater.
enum class Kind { integer, real, complex };

struct Num {
  Kind kind = Kind::integer;
  Int whole = 0;        // meaningful for integers only
  Complex value = 0;    // set for every kind
  Complex tangent = 0;  // the derivative along the direction being probed

  Num() = default;
  Num(Int n) : whole(n), value(static_cast<Real>(n)) {}
  template <class T, std::enable_if_t<std::is_integral_v<T>, int> = 0>
  Num(T n) : whole(n), value(static_cast<Real>(n)) {}
  Num(double x) : Num(static_cast<Real>(x)) {}
  Num(Real x, Real dx = 0) : kind(Kind::real), value(x), tangent(dx) {}
  Num(Complex z, Complex dz = 0) : kind(Kind::complex), value(z), tangent(dz) {}

  Real re() const { return value.real(); }
  Real im() const { return value.imag(); }
  bool is_integer() const { return kind == Kind::integer; }
  bool is_complex() const { return kind == Kind::complex; }
  bool varies() const { return tangent.real() != 0 || tangent.imag() != 0; }
  explicit operator bool() const { return re() != 0 || im() != 0; }
};

// The smallest non-zero and the largest finite magnitude that arithmetic has produced. It tells
// whether a formula would leave the range of a narrower type on the way to its result.
struct Span {
  Real smallest = kInf, largest = 0;
};
extern Span span;

// `x` as a number of at least that kind.
Num lift(Num x, Kind kind);

// Integer +, - and * wrap modulo 2^128, so the low bits are right for every dtype.
// Division is always true division.
Num operator+(const Num& a, const Num& b);
Num operator-(const Num& a, const Num& b);
Num operator*(const Num& a, const Num& b);
Num operator/(const Num& a, const Num& b);
Num operator-(const Num& a);

// Equality looks at values alone. The order breaks a tie by the tangent, so a branch on `<`
// follows the probed direction and yields the one-sided derivative at a kink.
bool operator==(const Num& a, const Num& b);
bool operator<(const Num& a, const Num& b);
bool operator<=(const Num& a, const Num& b);
inline bool operator!=(const Num& a, const Num& b) { return !(a == b); }
inline bool operator>(const Num& a, const Num& b) { return b < a; }
inline bool operator>=(const Num& a, const Num& b) { return b <= a; }

// The result of a real or holomorphic primitive at `x`, given its value and slope there.
Num chain(const Num& x, Real value, Real slope);
Num chain(const Num& x, Complex value, Complex slope);
// The same for a real primitive of two arguments.
Num chain(const Num& x, const Num& y, Real value, Real slope_x, Real slope_y);

// A primitive on reals and complex numbers: `f(x)`, with the slope `df(x, f(x))`.
template <class F, class DF>
Num analytic(const Num& x, F f, DF df) {
  auto at = [&](auto v) {
    const decltype(v) y = f(v);
    return chain(x, y, x.varies() ? decltype(v)(df(v, y)) : decltype(v)(0));
  };
  return x.is_complex() ? at(x.value) : at(x.re());
}

bool isnan(const Num& x);
bool isinf(const Num& x);
inline bool isfinite(const Num& x) { return !isnan(x) && !isinf(x); }

Num real(const Num& z);
Num imag(const Num& z);
Num conj(const Num& z);
Num complex(const Num& re, const Num& im);
Num constant(Num x);  // the same value, with no derivative
Num singular(Num x);  // the same value, with a derivative that is not judged

Num abs(const Num& x);
Num exp(const Num& x);
Num expm1(const Num& x);
Num log(const Num& x);
Num log1p(const Num& x);
Num sqrt(const Num& x);
Num sin(const Num& x);
Num cos(const Num& x);
Num tanh(const Num& x);
Num erfc(const Num& x);
Num sigmoid(const Num& x);
Num pow(const Num& base, const Num& exponent);
Num maximum(const Num& a, const Num& b);  // NaN wins
Num minimum(const Num& a, const Num& b);

}  // namespace zd
