#include "../registry.hpp"

namespace zd {
namespace {

// The transform of a vector that is cut or padded to `n`; `half` leaves out the mirrored terms.
Tensor transform(C call, bool inverse, bool half = false) {
  require(call[0].rank() == 1, "expected a vector");
  const long n = call.has("n") ? call.integer("n") : call[0].size();
  return tabulate({half ? n / 2 + 1 : n}, [&](const Index& at) {
    Lane terms;
    for (long k = 0; k < std::min(n, call[0].size()); ++k)
      terms.push_back(call[0].data[k] * std::polar(1.0L, (inverse ? 2 : -2) * kPi * at[0] * k / n));
    return inverse ? sum(terms) / n : sum(terms);
  });
}

// A transform or shift over all axes of a 0-D tensor works along none, and so changes nothing.
Num untouched(C call) {
  require(call[0].rank() == 0, "expected a 0-D tensor");
  require(!call.has("axes") || call.integers("axes").empty(), "a 0-D tensor has no axis");
  return call[0].item();
}

const Family fourier([] {
  single("fft", [](C call) { return transform(call, false); });
  single("ifft", [](C call) { return transform(call, true); });
  single("rfft", [](C call) { return transform(call, false, true); });
  for (const char* name : {"fftn", "ifftn"})
    single(name, [](C call) { return lift(untouched(call), Kind::complex); });
  for (const char* name : {"fftshift", "ifftshift"}) single(name, untouched);
});

}  // namespace
}  // namespace zd
