#include "networks.hpp"

namespace zd::networks {
namespace {

constexpr Real kEuler = 0.57721566490153286060651209008240243L;

// An elementwise op of another family.
Num apply(const std::string& op, X x) { return kernels().at(op)({{x}, {""}, {}})[0].item(); }
Num lgamma(X x) { return apply("lgamma", x); }

void method(const std::string& name, Num (*f)(Xs)) {
  single(name, [f](C call) { return map(call.operands, f); });
}

// For the operands location, scale and point.
Num score(Xs p) { return (p[2] - p[0]) / p[1]; }

Num normal_log_prob(Xs p) { return -square(score(p)) / 2 - log(p[1] * std::sqrt(2 * kPi)); }
Num normal_entropy(Xs p) { return 0.5 + log(p[1] * std::sqrt(2 * kPi)); }
Num bernoulli_log_prob(Xs p) { return p[1] * log(p[0]) + (1 - p[1]) * log1p(-p[0]); }

Num normal_kl_divergence(Xs p) {
  return log(p[3] / p[1]) + (square(p[1]) + square(p[0] - p[2])) / (2 * square(p[3])) - 0.5;
}

Num beta_log_prob(Xs p) {
  const Num log_beta = lgamma(p[0]) + lgamma(p[1]) - lgamma(p[0] + p[1]);
  return (p[0] - 1) * log(p[2]) + (p[1] - 1) * log1p(-p[2]) - log_beta;
}

Xs categories(C call) {
  require(call[0].rank() == 1, "the parameters need one axis of categories");
  return call[0].data;
}

Lane log_shares(Xs weights) {
  return each(weights, [&](X weight) { return log(weight / sum(weights)); });
}

Tensor categorical_entropy(C call) {
  Xs logits = call[0].data;
  const Lane shifted = each(logits, [&](X x) { return x - constant(max(logits)); });
  const Lane weights = each(shifted, exp);
  return log(sum(weights)) - dot(weights, shifted) / sum(weights);
}

Tensor multinomial_log_prob(C call) {
  Xs counts = call[1].data;
  const Num orders = lgamma(sum(counts) + 1) - sum(each(counts, [](X k) { return lgamma(k + 1); }));
  return orders + dot(log_shares(categories(call)), counts);
}

const Family distributions([] {
  method("normal_log_prob", normal_log_prob);
  method("normal_entropy", normal_entropy);
  method("normal_cdf", [](Xs p) { return erfc(-score(p) / std::sqrt(2.0L)) / 2; });
  method("normal_kl_divergence", normal_kl_divergence);
  method("uniform_log_prob", [](Xs p) { return -log(p[1] - p[0]); });
  method("uniform_entropy", [](Xs p) { return log(p[1] - p[0]); });
  method("bernoulli_log_prob", bernoulli_log_prob);
  method("bernoulli_entropy", [](Xs p) { return -bernoulli_log_prob({p[0], p[0]}); });
  method("beta_log_prob", beta_log_prob);
  method("laplace_log_prob", [](Xs p) { return -abs(score(p)) - log(2 * p[1]); });
  method("laplace_entropy", [](Xs p) { return 1 + log(2 * p[1]); });
  method("laplace_cdf", [](Xs p) { return score(p) < 0 ? exp(score(p)) / 2 : 1 - exp(-score(p)) / 2; });
  method("lognormal_log_prob", [](Xs p) { return normal_log_prob({p[0], p[1], log(p[2])}) - log(p[2]); });
  method("lognormal_entropy", [](Xs p) { return normal_entropy(p) + p[0]; });
  method("gumbel_log_prob", [](Xs p) { return -score(p) - exp(-score(p)) - log(p[1]); });
  method("gumbel_entropy", [](Xs p) { return log(p[1]) + 1 + kEuler; });
  method("cauchy_log_prob", [](Xs p) { return -log1p(square(score(p))) - log(kPi * p[1]); });
  method("cauchy_entropy", [](Xs p) { return log(4 * kPi * p[1]); });
  method("cauchy_cdf", [](Xs p) { return apply("atan", score(p)) / kPi + 0.5; });
  method("geometric_log_prob", [](Xs p) { return p[1] * log1p(-p[0]) + log(p[0]); });
  method("affine_normal_log_prob", [](Xs p) {
    return normal_log_prob({p[2] + p[3] * p[0], p[3] * p[1], p[4]});
  });
  single("categorical_log_prob", [](C call) {
    return log_shares(categories(call)).at(call[1].item().whole);
  });
  single("categorical_entropy", categorical_entropy);
  single("multinomial_log_prob", multinomial_log_prob);
});

}  // namespace
}  // namespace zd::networks
