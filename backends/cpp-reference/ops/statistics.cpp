#include "../order.hpp"
#include "../registry.hpp"

namespace zd {
namespace {

Lane without_nan(Lane lane) {
  lane.erase(std::remove_if(lane.begin(), lane.end(), [](X x) { return isnan(x); }), lane.end());
  return lane;
}

Num unless_all_nan(Xs lane, Num (*f)(Xs)) {
  const Lane kept = without_nan(lane);
  return kept.empty() ? Num(kNaN) : f(kept);
}

Lane deviations(Lane lane) {
  const Num centre = mean(lane);
  for (Num& x : lane) x = x - centre;
  return lane;
}

Real freedom(Xs lane, C call) { return std::max(lane.size() - call.number("correction").re(), 0.0L); }

Num squared_deviations(Xs lane) {
  Lane squares = deviations(lane);
  for (Num& x : squares) x = real(x * conj(x));
  return sum(squares);
}

Num variance(Xs lane, C call) { return squared_deviations(lane) / freedom(lane, call); }

Num deviation(Xs lane, C call) {
  const Num size = norm(deviations(lane), 2) / std::sqrt(freedom(lane, call));
  // The mean of several equal elements may be rounded, and then the gradient is that of the error.
  return (call.flag("singular_at_zero") || lane.size() > 1) && !size ? singular(size) : size;
}

using Statistic = std::function<Num(Xs, C)>;

void pair(const std::string& name, Statistic first, Num (*second)(Xs)) {
  multiple(name, [=](C call) {
    const auto axes = call.axes(call[0]);
    const bool keepdims = call.flag("keepdims");
    return Tensors{reduce(call[0], axes, keepdims, [&](Xs lane) { return first(lane, call); }),
                   reduce(call[0], axes, keepdims, second)};
  });
}

Num quantile(Xs lane, Real level, C call) {
  if (lane.empty() || without_nan(lane).size() < lane.size()) return kNaN;
  const std::string method = call.has("method") ? call.text("method") : "linear";
  const Real position = level * (lane.size() - 1), fraction = position - std::floor(position);
  const Num below = order_statistic(lane, std::floor(position));
  const Num above = order_statistic(lane, std::ceil(position));
  if (method == "lower" || fraction == 0) return below;
  if (method == "higher") return above;
  if (method == "midpoint") return (below + above) / 2;
  return below * (1 - fraction) + above * fraction;
}

// A list of levels adds a leading axis.
Tensor quantiles(C call, bool skip_nan) {
  const Attr& levels = call.attr("q");
  Shape shape;
  Lane data;
  for (X level : levels.numbers) {
    const Tensor part = reduce(call[0], call.axes(call[0]), call.flag("keepdims"), [&](Xs lane) {
      return quantile(skip_nan ? without_nan(lane) : lane, level.re(), call);
    });
    shape = part.shape;
    data.insert(data.end(), part.data.begin(), part.data.end());
  }
  if (levels.list) shape.insert(shape.begin(), levels.numbers.size());
  return {shape, data};
}

Tensor trapezoid(C call) {
  const Tensor* points = call.keyword("x");
  require(call[0].rank() > 0 && (!points || points->rank() == 1), "the samples need an axis");
  return reduce(call[0], call.integers("axis"), false, [&](Xs y) {
    Lane areas;
    for (size_t k = 1; k < y.size(); ++k) {
      const Num width = points ? points->data.at(k) - points->data[k - 1] : call.number("dx");
      areas.push_back((y[k - 1] + y[k]) * width);
    }
    return sum(areas) / 2;
  });
}

Tensor histogram(C call) {
  const long bins = call.integer("bins");
  Real low = (call.has("min") ? call.number("min") : min(call[0].data)).re();
  Real high = (call.has("max") ? call.number("max") : max(call[0].data)).re();
  if (low == high) low -= 1, high += 1;
  Lane counts(bins);
  for (X x : call[0].data)
    if (low <= x.re() && x.re() <= high) {
      Num& count = counts[std::min<long>((x.re() - low) * bins / (high - low), bins - 1)];
      count = count + 1;
    }
  return {{bins}, counts};
}

Tensor bincount(C call) {
  Xs lane = call[0].data;
  require(call[0].rank() == 1, "bincount takes a vector");
  const long bins = std::max<long>(max(lane).whole + 1, call.integer("minlength"));
  return tabulate({bins}, [&](const Index& at) {
    return std::count(lane.begin(), lane.end(), Num(at[0]));
  });
}

// The observations of a single variable, the only data whose covariance is 0-D.
Xs observations(const Tensor& x) {
  require(x.rank() < 2 || x.shape[0] == 1, "expected one variable");
  return x.data;
}

const Family statistics([] {
  reduction("nansum", [](Xs xs) { return sum(without_nan(xs)); });
  reduction("nanprod", [](Xs xs) { return prod(without_nan(xs)); });
  reduction("nanmean", [](Xs xs) { return unless_all_nan(xs, mean); });
  reduction("nanmax", [](Xs xs) { return unless_all_nan(xs, max); });
  reduction("nanmin", [](Xs xs) { return unless_all_nan(xs, min); });
  reduction("count_nonzero", [](Xs xs) -> Num {
    return std::count_if(xs.begin(), xs.end(), [](X x) { return bool(x); });
  });
  reduction("ptp", [](Xs xs) { return max(xs) - min(xs); });
  pair("aminmax", [](Xs xs, C) { return min(xs); }, max);
  reduction("var", variance);
  reduction("std", deviation);
  pair("var_mean", variance, mean);
  pair("std_mean", deviation, mean);
  reduction("median", [](Xs xs, C call) { return quantile(xs, 0.5, call); });
  reduction("nanmedian", [](Xs xs, C call) { return quantile(without_nan(xs), 0.5, call); });
  single("quantile", [](C call) { return quantiles(call, false); });
  single("nanquantile", [](C call) { return quantiles(call, true); });
  single("trapezoid", trapezoid);
  single("histogram", histogram);
  single("bincount", bincount);
  single("cov", [](C call) { return variance(observations(call[0]), call); });
  single("corrcoef", [](C call) {
    const Num total = squared_deviations(observations(call[0]));
    return total / total;
  });
});

}  // namespace
}  // namespace zd
