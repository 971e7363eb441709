#include <algorithm>

#include "../registry.hpp"

namespace zd {
namespace {

bool truth(X x) { return bool(x); }

Num mean_in_dtype(Xs xs, C call) {
  if (call.flag("as_truth")) return truth(sum(xs));
  if (!call.flag("truncated")) return mean(xs);
  require(!xs.empty(), "no integer is the mean of nothing");
  return sum(xs).whole / Int(xs.size());
}

const Family reductions([] {
  reduction("sum", sum);
  reduction("prod", prod);
  reduction("mean", mean_in_dtype);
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
