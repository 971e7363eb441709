#include "networks.hpp"

namespace zd::networks {
namespace {

using Rows = const std::vector<Lane>&;

Num hinge(X x) { return maximum(x, 0); }

// A keyword operand among the elements `xs`, or 1 if it was not passed.
Num factor(Xs xs, C call, const std::string& name) {
  const Tensor* operand = call.keyword(name);
  return operand ? xs[operand - call.operands.data()] : Num(1);
}

Tensor reduced(const Tensor& losses, C call) {
  const std::string& how = call.text("reduction");
  if (how == "none") return losses;
  if (how == "mean") return mean(losses.data);
  return sum(losses.data) / (how == "batchmean" && losses.rank() ? losses.shape[0] : 1);
}

void loss(const std::string& name, Num (*f)(Xs, C), bool (*fits)(C) = nullptr) {
  single(name, [=](C call) {
    require(!fits || fits(call), "the shapes do not match");
    return reduced(map(call.operands, [&](Xs xs) { return f(xs, call); }), call);
  });
}

bool matched(C call) { return call[0].shape == call[1].shape; }
Shape batch_of(const Tensor& x) { return {x.shape.begin(), x.shape.end() - (x.rank() > 0)}; }

// Applies `f` to each sample's part of every operand. Keyword operands serve all samples.
Tensor per_sample(C call, Num (*f)(Rows, C)) {
  return tabulate(batch_of(call[0]), [&](const Index& at) {
    std::vector<Lane> rows;
    for (size_t k = 0; k < call.operands.size(); ++k) {
      const bool whole = at.empty() || !call.keywords[k].empty();
      rows.push_back(whole ? call[k].data : select(call[k], 0, at[0]).data);
    }
    return f(rows, call);
  });
}

void require_labels(C call, size_t position, long least_rank = 1) {
  require(call[0].rank() >= least_rank, "there is no axis of classes or features");
  require(call[position].shape == batch_of(call[0]), "there must be one target for each sample");
}

Num huber(X gap, X delta) {
  return abs(gap) < delta ? gap * gap / 2 : delta * (abs(gap) - delta / 2);
}

Num binary_cross_entropy(Xs xs, C call) {
  // Each logarithm is cut off at -100, and the gradient there is a library's own choice.
  auto cut = [](X logarithm) { return logarithm < -100 ? singular(-100.0) : logarithm; };
  return -factor(xs, call, "weight") * (xs[1] * cut(log(xs[0])) + (1 - xs[1]) * cut(log1p(-xs[0])));
}

Num logistic(Xs xs, C call) {
  const Num hit = factor(xs, call, "pos_weight") * xs[1] * soft_relu(-xs[0]);
  return factor(xs, call, "weight") * (hit + (1 - xs[1]) * soft_relu(xs[0]));
}

Num focal(Xs xs, C call) {
  const Num y = xs[1], alpha = call.number("alpha");
  const Num missed = y * sigmoid(-xs[0]) + (1 - y) * sigmoid(xs[0]);
  const Num weight = (alpha * y + (1 - alpha) * (1 - y)) * pow(missed, call.number("gamma"));
  return weight * logistic(xs, call) / factor(xs, call, "normalizer");
}

Num kl_div(Xs xs, C call) {
  if (call.flag("log_target")) return exp(xs[1]) * (xs[1] - xs[0]);
  return (xs[1] ? xs[1] * log(xs[1]) : xs[1].varies() ? singular(0.0) : Num(0)) - xs[1] * xs[0];
}

Num poisson(Xs xs, C call) {
  const Num x = xs[0], k = xs[1];
  const Num plain = call.flag("log_input") ? exp(x) - k * x : x - k * log(x + call.number("eps"));
  return call.flag("full") && k > 1 ? plain + k * log(k) - k + log(2 * kPi * k) / 2 : plain;
}

Num gaussian(Xs xs, C call) {
  const Num offset = call.flag("full") ? std::log(2 * kPi) : 0;
  // The variance is raised to eps behind the back of differentiation.
  const Num variance = chain(xs[2], std::max(xs[2].re(), call.number("eps").re()), Real(1));
  return (log(variance) + square(xs[0] - xs[1]) / variance + offset) / 2;
}

Num class_weight(Rows rows, C call) {
  if (call.has("ignore_index") && rows[1][0] == call.number("ignore_index")) return 0;
  return rows.size() > 2 ? rows[2].at(rows[1][0].whole) : Num(1);
}

Num negative_log_likelihood(Rows rows, C call) {
  const Num weight = class_weight(rows, call);
  return weight ? -weight * rows[0].at(rows[1][0].whole) : Num(0.0);
}

Num cross_entropy(Rows rows, C call) {
  std::vector<Lane> logs = rows;
  logs[0] = log_softmax(rows[0]);
  const Num plain = negative_log_likelihood(logs, call), share = call.number("label_smoothing");
  return share ? (1 - share) * plain - share * mean(logs[0]) : plain;
}

// The mean of these losses is weighted by class.
void classification(const std::string& name, Num (*f)(Rows, C)) {
  single(name, [f](C call) -> Tensor {
    require_labels(call, 1);
    const Tensor losses = per_sample(call, f);
    if (call.text("reduction") != "mean") return reduced(losses, call);
    return sum(losses.data) / sum(per_sample(call, class_weight).data);
  });
}

Num multi_margin(Rows rows, C call) {
  const size_t target = rows[1][0].whole;
  Num total = 0.0;
  for (size_t k = 0; k < rows[0].size(); ++k) {
    const Num violation = hinge(call.number("margin") - rows[0].at(target) + rows[0][k]);
    if (k != target) total = total + pow(violation, call.number("p"));
  }
  return class_weight(rows, call) * total / rows[0].size();
}

Num multilabel(Rows rows, C call) {
  Tensors operands;
  for (Xs row : rows) operands.emplace_back(Shape{long(row.size())}, row);
  return mean(map(operands, [&](Xs xs) { return logistic(xs, call); }).data);
}

Num cosine_embedding(Rows rows, C call) {
  const Num sizes = sqrt(dot(rows[0], rows[0]) * dot(rows[1], rows[1]));
  const Num cosine = dot(rows[0], rows[1]) / (sizes ? sizes : Num(1));  // 0 for a zero vector
  const Num loss = rows[2][0] > 0 ? 1 - cosine : hinge(cosine - call.number("margin"));
  return sizes ? loss : singular(loss);
}

Num triplet(Rows rows, C call) {
  Num negative = distance(rows[0], rows[2], call);
  if (call.flag("swap")) negative = minimum(negative, distance(rows[1], rows[2], call));
  return hinge(distance(rows[0], rows[1], call) - negative + call.number("margin"));
}

const Family losses([] {
  loss("l1_loss", [](Xs xs, C) { return abs(xs[0] - xs[1]); });
  loss("mse_loss", [](Xs xs, C) { return square(xs[0] - xs[1]); });
  loss("huber_loss", [](Xs xs, C call) { return huber(xs[0] - xs[1], call.number("delta")); });
  loss("smooth_l1_loss", [](Xs xs, C call) {
    return huber(xs[0] - xs[1], call.number("beta")) / call.number("beta");
  });
  loss("binary_cross_entropy", binary_cross_entropy, matched);
  loss("binary_cross_entropy_with_logits", logistic, matched);
  loss("sigmoid_focal_loss", focal, matched);
  loss("soft_margin_loss", [](Xs xs, C) { return soft_relu(-xs[1] * xs[0]); });
  loss("kl_div", kl_div);
  loss("poisson_nll_loss", poisson);
  loss("gaussian_nll_loss", gaussian, [](C call) {
    return call[2].shape == call[0].shape || call[2].shape == batch_of(call[0]);
  });
  loss("hinge_embedding_loss", [](Xs xs, C call) {
    return xs[1] > 0 ? xs[0] : hinge(call.number("margin") - xs[0]);
  });
  loss("margin_ranking_loss", [](Xs xs, C call) {
    const Num violation = call.number("margin") - xs[2] * (xs[0] - xs[1]);
    // Kinks that face both ways along one operand: its one-sided derivatives do not bound them.
    return violation || matched(call) ? hinge(violation) : singular(hinge(violation));
  });
  classification("cross_entropy", cross_entropy);
  classification("nll_loss", negative_log_likelihood);
  single("multi_margin_loss", [](C call) {
    require_labels(call, 1, 0);
    return reduced(per_sample(call, multi_margin), call);
  });
  single("multilabel_soft_margin_loss", [](C call) {
    return reduced(per_sample(call, multilabel), call);
  });
  single("cosine_embedding_loss", [](C call) {
    require_labels(call, 2);
    return reduced(per_sample(call, cosine_embedding), call);
  });
  single("triplet_margin_loss", [](C call) { return reduced(per_sample(call, triplet), call); });
});

}  // namespace
}  // namespace zd::networks
