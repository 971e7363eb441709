// The gamma function and its relatives.
#include "../registry.hpp"

namespace zd {
namespace {

constexpr Real kEpsilon = std::numeric_limits<Real>::epsilon();
// B(2), B(4), ...
constexpr Real kBernoulli[] = {1.0L / 6,        -1.0L / 30, 1.0L / 42,     -1.0L / 30,    5.0L / 66,
                               -691.0L / 2730, 7.0L / 6,   -3617.0L / 510, 43867.0L / 798};
// Terms that are summed one by one before an asymptotic series takes over.
constexpr int kHead = 32;

bool at_pole(Real x) { return x <= 0 && x == std::floor(x); }

Real digamma(Real x) {
  if (x == 0) return -1 / x;
  if (at_pole(x)) return kNaN;
  if (x < 0) return digamma(1 - x) - kPi / std::tan(kPi * (x - std::round(x)));
  const Real far = x + kHead;
  Real total = -0.5L / far, power = 1;
  int order = 0;
  for (Real b : kBernoulli) total -= b / (order += 2) * (power /= far * far);
  for (int k = kHead; k--;) total -= 1 / (x + k);
  return total + std::log(far);
}

// The sum of (q + k)^-s over k >= 0, by the Euler-Maclaurin formula.
Real zeta(Real s, Real q) {
  if (std::isnan(s) || std::isnan(q) || s < 1) return kNaN;
  if (s == 1 || at_pole(q)) return kInf;
  if (q < 0) {
    if (s != std::floor(s)) return kNaN;
    // The sum over all integers k is periodic in q.
    const Real near = q - std::round(q), sign = std::pow(-1.0L, s);
    return std::pow(near, -s) + zeta(s, 1 + near) + sign * (zeta(s, 1 - near) - zeta(s, 1 - q));
  }
  const Real far = q + kHead, last = std::pow(far, -s);
  Real total = 0;
  if (last > 0) {
    Real factor = s / far / 2;
    int order = 2;
    for (Real b : kBernoulli) {
      total += b * factor;
      factor *= (s + order - 1) * (s + order) / (far * far * (order + 1) * (order + 2));
      order += 2;
    }
    total = last * (total + 0.5L + far / (s - 1));
  }
  const Real first = std::pow(q, -s);
  if (first == 0 || first == kInf || s == kInf) return total + first;
  Real head = 0;  // as a multiple of the first term, since exp is much faster than pow
  for (int k = kHead; k--;) head += std::exp(-s * std::log1p(k / q));
  return total + first * head;
}

Real polygamma(long n, Real x) {
  if (n == 0) return digamma(x);
  return x == -kInf ? kNaN : (n % 2 ? 1 : -1) * std::tgamma(Real(n + 1)) * zeta(n + 1, x);
}

Num polygamma_of(long n, X x) {
  return chain(x, polygamma(n, x.re()), x.varies() ? polygamma(n + 1, x.re()) : 0);
}

Num lgamma(X x) { return chain(x, std::lgamma(x.re()), x.varies() ? digamma(x.re()) : 0); }

Num multigammaln(X x, C call) {
  const long p = call.integer("p");
  Num total = p * (p - 1) * std::log(kPi) / 4;
  for (long k = 0; k < p; ++k) total = total + lgamma(x - k / 2.0L);
  return total;
}

Num hurwitz_zeta(X s, X q) {
  return chain(q, zeta(s.re(), q.re()), q.varies() ? -s.re() * zeta(s.re() + 1, q.re()) : 0);
}

// log(gamma(1 + a)), where 1 + a would round a small `a` away.
Real lgamma1p(Real a) {
  if (a > 1e-3L) return std::lgamma(1 + a);
  static const Real zetas[] = {-digamma(1), zeta(2, 1), zeta(3, 1), zeta(4, 1),
                               zeta(5, 1),  zeta(6, 1), zeta(7, 1), zeta(8, 1)};
  Real total = 0;
  for (int k = std::size(zetas); k > 0; --k) total = -a * (total + zetas[k - 1] / k);
  return total;
}

// The regularised incomplete gamma functions, which add up to 1.
struct Tails {
  Real lower, upper;
};

Real density(Real a, Real x) { return std::exp((a - 1) * std::log(x) - x - std::lgamma(a)); }

// Temme's uniform expansion, with its first correction taken at x = a.
Tails tails_for_huge(Real a, Real x) {
  const Real gap = (x - a) / a;
  const Real z = std::copysign(std::sqrt(a * (gap - std::log1p(gap))), gap);
  const Real correction = std::exp(-z * z) / (3 * std::sqrt(2 * kPi * a));
  return {std::erfc(-z) / 2 + correction, std::erfc(z) / 2 - correction};
}

Tails tails_near_zero(Real a, Real x) {
  Real series = 0, term = 1;
  for (int n = 1; n < 32; ++n) series += (term *= -x / n) * a / (a + n);
  const Real exponent = a * std::log(x) - lgamma1p(a);
  return {std::exp(exponent) * (1 + series), -std::expm1(exponent) - std::exp(exponent) * series};
}

Tails tails(Real a, Real x) {
  if (!(a >= 0 && x >= 0) || (a == x && (a == 0 || a == kInf))) return {kNaN, kNaN};
  if (a == 0 || x == kInf) return {1, 0};
  if (x == 0 || a == kInf) return {0, 1};
  if (a > 1e9L) return tails_for_huge(a, x);
  if (x < 1.5L) return tails_near_zero(a, x);
  if (x < a + 1) {
    Real series = 0;
    for (Real term = x / a, n = 1; term > series * kEpsilon; term *= x / (a + n++)) series += term;
    return {series * density(a, x), 1 - series * density(a, x)};
  }
  Real fraction = 0;  // Legendre's continued fraction, from its far end
  for (int n = 150 + static_cast<int>(4 * std::sqrt(a)); n > 0; --n)
    fraction = n * (a - n) / (x + 2 * n + 1 - a + fraction);
  const Real upper = x * density(a, x) / (x + 1 - a + fraction);
  return {1 - upper, upper};
}

const Family gamma_functions([] {
  unary("lgamma", lgamma);
  unary("digamma", [](X x) { return polygamma_of(0, x); });
  unary("polygamma", [](X x, C call) { return polygamma_of(call.integer("n"), x); });
  unary("multigammaln", multigammaln);
  binary("zeta", hurwitz_zeta);
  binary("gammainc", [](X a, X x) {
    return chain(x, tails(a.re(), x.re()).lower, density(a.re(), x.re()));
  });
  binary("gammaincc", [](X a, X x) {
    return chain(x, tails(a.re(), x.re()).upper, -density(a.re(), x.re()));
  });
});

}  // namespace
}  // namespace zd
