#include <algorithm>

#include "networks.hpp"

namespace zd::networks {
namespace {

// The norm, but at least eps. That of one element is exact, so that x / |x| has no slope at all.
Num length(Xs lane, Real p, C call) {
  const Num general = norm(lane, p);  // always taken, since its powers count for `span`
  return maximum(lane.size() == 1 ? abs(lane[0]) : general, call.number("eps"));
}

Lane normalize(Xs lane, C call) {
  const Num size = length(lane, call.number("p").re(), call);
  return each(lane, [&](X x) { return x / size; });
}

Lane rms_scaled(Xs lane, C call) {
  const Num size = sqrt(mean(each(lane, square)) + call.number("eps"));
  return each(lane, [&](X x) { return x / size; });
}

Lane standardized(Xs lane, C call) {
  const Num centre = mean(lane);
  each(lane, square);  // for `span`: the variance may be taken as the mean square less centre^2
  return rms_scaled(each(lane, [&](X x) { return x - centre; }), call);
}

Tensor standardize(C call) {
  if (call.keyword("mean"))
    return map(call.operands, [&](Xs xs) { return (xs[0] - xs[1]) / sqrt(xs[2] + call.number("eps")); });
  const std::vector<long> axes = call.axes(call[0]);
  return map_lanes(call[0], axes.empty() ? 0 : axes[0], [&](Xs lane) { return standardized(lane, call); });
}

// Normalises along the last axis, which the attribute `normalized_shape` must spell out.
void trailing_norm(const std::string& name, Lane (*f)(Xs, C)) {
  single(name, [f](C call) {
    const Shape trailing = call.integers("normalized_shape");
    require(call[0].rank() > 0 && trailing == Shape{call[0].shape.back()}, "no such last axis");
    const Tensor scaled = map_lanes(call[0], -1, [&](Xs lane) { return f(lane, call); });
    const Tensor* weight = call.keyword("weight");
    require(!weight || weight->shape == trailing, "the weight must have the normalised shape");
    return weight ? map({scaled, *weight}, prod) : scaled;
  });
}

// Applies `f` to two operands that broadcast to at most one axis.
Tensor compare(C call, long axis, Num (*f)(Xs, Xs, C)) {
  const Shape shape = broadcast_shapes(call[0].shape, call[1].shape);
  require(shape.size() <= 1, "batches are not implemented");
  const Lane other = broadcast_to(call[1], shape).data;
  return reduce(broadcast_to(call[0], shape), {axis}, call.flag("keepdims"),
                [&](Xs lane) { return f(lane, other, call); });
}

Num cosine(Xs a, Xs b, C call) { return dot(a, b) / (length(a, 2, call) * length(b, 2, call)); }

Tensor linear(C call) {
  const Tensor &x = call[0], &weight = call[1];
  require(x.rank() > 0 && weight.rank() > 0, "a matrix product needs an axis");
  const long outputs = call.flag("transposed") ? 0 : 1;
  auto project = [&](Xs lane) {
    Lane result;
    for (long k = 0; k < weight.shape[outputs]; ++k)
      result.push_back(dot(lane, select(weight, outputs, k).data));
    return result;
  };
  const Tensor product = weight.rank() == 2
                             ? map_lanes(x, -1, project)
                             : reduce(x, {-1}, false, [&](Xs lane) { return dot(lane, weight.data); });
  return call.operands.size() > 2 ? map({product, call[2]}, sum) : product;
}

Tensor embedding(C call) {
  require(call[1].rank() == 2, "the table must be a matrix");
  return select(call[1], 0, call[0].item().whole);
}

Tensor one_hot(C call) {
  return tabulate({call.integer("num_classes")},
                  [&](const Index& at) -> Num { return call[0].item() == at[0]; });
}

// By nearest neighbours, to a height and a width, or by one scale factor.
Tensor interpolate(C call) {
  const Tensor& x = call[0];
  require(x.rank() == 4, "the input must be a batch of images");
  const Tensor* scale = call.keyword("scale_factor");
  Shape shape = x.shape;
  for (long axis : {2, 3})
    shape[axis] = scale ? shape[axis] * scale->item().re() : call[axis - 1].item().re();
  return tabulate(shape, [&](Index at) {
    for (long axis : {2, 3}) at[axis] = at[axis] * x.shape[axis] / shape[axis];
    return x[at];
  });
}

// The share of the samples whose label is among the k highest scores.
Tensor accuracy(C call) {
  require(call[0].rank() == 2 && call[1].rank() > 0, "scores and labels must come in a batch");
  Lane hits;
  for (long sample = 0; sample < call[0].shape[0]; ++sample) {
    const Lane scores = select(call[0], 0, sample).data;
    const Num own = scores.at(call[1].data.at(sample).whole);
    const long better = std::count_if(scores.begin(), scores.end(), [&](X x) { return x > own; });
    hits.push_back(better < call.integer("k"));
  }
  return mean(hits);
}

// The share of the pairs of a positive and a negative sample that are in order. A tie counts half.
Tensor auc(C call) {
  require(call[0].rank() == 2 && call[1].rank() > 0, "scores and labels must come in a batch");
  const Lane scores = select(call[0], 1, 1).data;
  const Lane& labels = call[1].data;
  Lane pairs;
  for (size_t p = 0; p < scores.size(); ++p)
    for (size_t n = 0; n < scores.size(); ++n)
      if (labels.at(p) && !labels.at(n))
        pairs.push_back(scores[p] > scores[n] ? 1.0 : scores[p] < scores[n] ? 0.0 : 0.5);
  return mean(pairs);
}

// Applies `f` to the windows of each signal of a batch.
Tensor slide(const Tensor& x, long width, long stride, const std::function<Num(Xs)>& f) {
  require(x.rank() == 3, "the input must have three axes");
  return map_lanes(x, 2, [&](Xs lane) {
    Lane result;
    for (long at = 0; at + width <= long(lane.size()); at += stride)
      result.push_back(f(Lane(lane.begin() + at, lane.begin() + at + width)));
    return result;
  });
}

Tensor conv1d(C call) {
  const Tensor& kernel = call[1];
  require(kernel.rank() == 3 && kernel.size() == kernel.shape[2], "expected one filter of one channel");
  return slide(call[0], kernel.size(), 1, [&](Xs window) { return dot(window, kernel.data); });
}

void pool(const std::string& name, Num (*f)(Xs)) {
  single(name, [f](C call) {
    return slide(call[0], call.integer("kernel_size"), call.integer("kernel_size"), f);
  });
}

const Family layers([] {
  lanewise("normalize", normalize);
  single("standardize", standardize);
  trailing_norm("layer_norm", standardized);
  trailing_norm("rms_norm", rms_scaled);
  single("cosine_similarity", [](C call) { return compare(call, call.integer("axis"), cosine); });
  single("pairwise_distance", [](C call) { return compare(call, -1, distance); });
  single("linear", linear);
  single("embedding", embedding);
  single("one_hot", one_hot);
  single("interpolate", interpolate);
  single("accuracy", accuracy);
  single("auc", auc);
  single("conv1d", conv1d);
  pool("avg_pool1d", mean);
  pool("max_pool1d", max);
});

}  // namespace
}  // namespace zd::networks
