// Bessel functions, the normal distribution, and orthogonal polynomials.
#include <utility>

#include "../registry.hpp"

namespace zd {
namespace {

// From here on, Hankel's expansions reach full precision within this many terms.
constexpr int kFar = 28;

// The sum of a_k(order) * step^k, with Hankel's coefficients a_k.
Complex hankel(int order, Complex step) {
  Complex total = 1, term = 1;
  for (int k = 1; k < 2 * kFar; ++k)
    total += term *= step * Real(4 * order * order - (2 * k - 1) * (2 * k - 1)) / Real(8 * k);
  return total;
}

// exp(-|x|) * I(order, x).
Real scaled_i(int order, Real x) {
  const Real size = std::fabs(x), sign = order % 2 ? std::copysign(1.0L, x) : 1;
  if (!(size < kFar)) return sign * hankel(order, -1 / size).real() / std::sqrt(2 * kPi * size);
  Real total = 0, term = std::pow(size / 2, order) / std::tgamma(Real(order + 1));
  for (int k = 1; k < 2 * kFar; ++k) {
    total += term;
    term *= size * size / (4 * k * (k + order));
  }
  return sign * total * std::exp(-size);
}

Real scaled_i_slope(int order, Real x) {
  return (scaled_i(std::abs(order - 1), x) + scaled_i(order + 1, x)) / 2;
}

Num bessel_i(int order, X x) {
  const Real value = scaled_i(order, x.re()), growth = std::exp(std::fabs(x.re()));
  if (isinf(x)) return std::copysign(kInf, value);
  return chain(x, value * growth, scaled_i_slope(order, x.re()) * growth);
}

Num bessel_ie(int order, X x) {
  const Real value = scaled_i(order, x.re());
  return chain(x, value, scaled_i_slope(order, x.re()) - (x < 0 ? -value : value));
}

// J(0, x) and J(1, x).
Real bessel_j(int order, Real x) {
  const Real size = std::fabs(x);
  if (size == kInf) return 0;
  if (size < kFar) {
    // Bessel's integral. The midpoint rule converges geometrically on a periodic function.
    Real total = 0;
    for (int k = 0; k < kFar; ++k) {
      const Real sine = std::sin((k + 0.5L) * kPi / (2 * kFar));
      total += order ? sine * std::sin(x * sine) : std::cos(x * sine);
    }
    return total / kFar;
  }
  const Complex phase = std::polar(1.0L, size) * std::polar(1.0L, -(2 * order + 1) * kPi / 4);
  const Real value = (phase * hankel(order, {0, 1 / size})).real() * std::sqrt(2 / (kPi * size));
  return order && x < 0 ? -value : value;
}

Num erfcx(X x) {
  if (x.re() < 2) return exp(x * x) * erfc(x);
  Real fraction = 0;  // Laplace's continued fraction, from its far end
  for (int k = 120; k > 0; --k) fraction = k / 2.0L / (x.re() + fraction);
  const Real value = 1 / (std::sqrt(kPi) * (x.re() + fraction));
  return chain(x, value, -2 * fraction * value);
}

const Real kRoot2 = std::sqrt(2.0L);

Num ndtr(X x) { return erfc(-x / kRoot2) / 2; }

Num log_ndtr(X x) {
  return x.re() > -1 ? log1p(-ndtr(-x)) : log(erfcx(-x / kRoot2) / 2) - x * x / 2;
}

Real normal_density(Real x) { return std::exp(-x * x / 2) / std::sqrt(2 * kPi); }

// Newton's method: on erf near the middle, and on the logarithm in the tail.
Real normal_quantile(Real p) {
  if (p > 0.5L) return -normal_quantile(1 - p);
  if (!(p > 0)) return p == 0 ? -kInf : kNaN;
  const bool middle = p > 0.25L;
  Real x = middle ? 0 : -std::sqrt(-2 * std::log(p));
  for (int step = 0; step < 8; ++step) {
    if (middle) {
      x -= (std::erf(x / kRoot2) / 2 - (p - 0.5L)) / normal_density(x);
    } else {
      const Num at = log_ndtr(Num(x, 1));
      x -= (at.re() - std::log(p)) / at.tangent.real();
    }
  }
  return x;
}

Num ndtri(X p) {
  const Real x = normal_quantile(p.re());
  return chain(p, x, 1 / normal_density(x));
}

Num entr(X x) {
  if (x.re() < 0) return -kInf;
  return x ? -x * log(x) : singular(0.0);
}

// `next(k, x, p(k), p(k - 1))` is p(k + 1), starting from p(0) = 1 and p(-1) = 0.
void polynomial(const char* name, Num (*next)(long, X, X, X)) {
  elementwise(name, [next](Xs xs, C) {
    Num current = 1.0, before = 0.0;
    for (long k = 0; k < std::lround(xs[1].re()); ++k)
      before = std::exchange(current, next(k, xs[0], current, before));
    return current;
  });
}

const Family special_functions([] {
  unary("i0", [](X x) { return bessel_i(0, x); });
  unary("i1", [](X x) { return bessel_i(1, x); });
  unary("i0e", [](X x) { return bessel_ie(0, x); });
  unary("i1e", [](X x) { return bessel_ie(1, x); });
  unary("bessel_j0", [](X x) { return Num(bessel_j(0, x.re())); });
  unary("bessel_j1", [](X x) { return Num(bessel_j(1, x.re())); });
  unary("spherical_bessel_j0", [](X x) { return isinf(x) ? Num(0.0) : x ? sin(x) / x : Num(1.0); });
  unary("erfcx", erfcx);
  unary("ndtr", ndtr);
  unary("log_ndtr", log_ndtr);
  unary("ndtri", ndtri);
  unary("entr", entr);
  polynomial("chebyshev_polynomial_t", [](long k, X x, X p, X q) { return (k ? 2 : 1) * x * p - q; });
  polynomial("chebyshev_polynomial_u", [](long, X x, X p, X q) { return 2 * x * p - q; });
  polynomial("hermite_polynomial_h", [](long k, X x, X p, X q) { return 2 * x * p - 2 * k * q; });
  polynomial("hermite_polynomial_he", [](long k, X x, X p, X q) { return x * p - k * q; });
  polynomial("laguerre_polynomial_l",
             [](long k, X x, X p, X q) { return ((2 * k + 1 - x) * p - k * q) / (k + 1); });
  polynomial("legendre_polynomial_p",
             [](long k, X x, X p, X q) { return ((2 * k + 1) * x * p - k * q) / (k + 1); });
});

}  // namespace
}  // namespace zd
