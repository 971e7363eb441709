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

// A transform or shift of a single element changes nothing, along whichever axes it has.
Tensor untouched(C call) {
  for (long axis : call.has("axes") ? call.integers("axes") : Index{})
    require(-call[0].rank() <= axis && axis < call[0].rank(), "axis out of range");
  return {call[0].shape, {call[0].item()}};
}

const Family fourier([] {
  single("fft", [](C call) { return transform(call, false); });
  single("ifft", [](C call) { return transform(call, true); });
  single("rfft", [](C call) { return transform(call, false, true); });
  for (const char* name : {"fftn", "ifftn", "fftshift", "ifftshift"}) single(name, untouched);
});

}  // namespace
}  // namespace zd
