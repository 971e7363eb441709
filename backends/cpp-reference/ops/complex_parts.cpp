#include "../registry.hpp"

namespace zd {
namespace {

Num angle(X z, C call) {
  if (z.is_complex()) {
    const Real size = std::norm(z.value);
    return chain(real(z), imag(z), std::arg(z.value), -z.im() / size, z.re() / size);
  }
  if (isnan(z)) return z;
  const bool negative = call.flag("by_sign_bit") ? std::signbit(z.re()) : z.re() < 0;
  const Num y = negative ? kPi : 0;
  return z ? y : singular(y);
}

const Family complex_parts([] {
  unary("real", real);
  unary("imag", imag);
  unary("conj", conj);
  unary("conj_physical", conj);
  unary("angle", angle);
});

}  // namespace
}  // namespace zd
