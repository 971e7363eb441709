#include <algorithm>

#include "../registry.hpp"

namespace zd {
namespace {

bool truth(X x) { return bool(x); }

const Family reductions([] {
  reduction("sum", sum);
  reduction("prod", prod);
  reduction("mean", mean);
  reduction("max", max);
  reduction("amax", max);
  reduction("min", min);
  reduction("amin", min);
  reduction("logsumexp", logsumexp);
  reduction("all", [](Xs xs) -> Num { return std::all_of(xs.begin(), xs.end(), truth); });
  reduction("any", [](Xs xs) -> Num { return std::any_of(xs.begin(), xs.end(), truth); });
  reduction("vector_norm", [](Xs xs, C call) {
    const Num size = norm(xs, call.number("p").re());
    return call.flag("singular_at_zero") && !size ? singular(size) : size;
  });
});

}  // namespace
}  // namespace zd
