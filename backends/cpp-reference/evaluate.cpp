#include "evaluate.hpp"

#include <algorithm>

namespace zd {
namespace {

Tensors run(const Probe& probe, Call& call) {
  if (probe.twice) call.operands[1] = call.operands[0];
  return probe.kernel(call);
}

Lane flatten(const Tensors& tensors) {
  Lane all;
  for (const Tensor& x : tensors) all.insert(all.end(), x.data.begin(), x.data.end());
  return all;
}

struct Weighted {
  Real total = 0, cancelled = 0;
};

// The derivative of <upstream, results> along the tangents now set on the operands.
Weighted weigh(const Probe& probe, Call& call, bool linked = true) {
  const Tensors results = linked ? run(probe, call) : probe.kernel(call);
  Real total = 0, size = 0;
  for (size_t k = 0; k < results.size(); ++k)
    for (size_t i = 0; i < std::min(probe.seeds.at(k).size(), results[k].data.size()); ++i) {
      const Complex tangent = results[k].data[i].tangent;
      const Real term = tangent.real() * probe.seeds[k][i].real() +
                        tangent.imag() * probe.seeds[k][i].imag();
      total += term;
      size += std::fabs(term);
    }
  return {total, size - std::fabs(total)};
}

void set_tangents(const Probe& probe, Call& call, const std::function<Complex(size_t, size_t)>& f) {
  for (size_t k = 0; k < probe.wrt.size(); ++k) {
    Lane& data = call.operands[probe.wrt[k]].data;
    for (size_t i = 0; i < data.size(); ++i) data[i].tangent = f(k, i);
  }
}

// A tangent is a sum with a term for each input element. Terms that cancel are its conditioning.
void add_cancellation(const Probe& probe, Call& call, Estimates& tangents) {
  std::vector<Real> sizes(tangents.size());
  for (size_t operand = 0; operand < probe.wrt.size(); ++operand)
    for (size_t element = 0; element < probe.seeds[operand].size(); ++element) {
      set_tangents(probe, call, [&](size_t k, size_t i) {
        return k == operand && i == element ? Complex(probe.seeds[k][i]) : 0;
      });
      const Lane terms = flatten(run(probe, call));
      for (size_t i = 0; i < std::min(terms.size(), sizes.size()); ++i)
        sizes[i] += std::abs(terms[i].tangent);
    }
  if (probe.twice) {  // the two uses of the operand are terms too
    set_tangents(probe, call, [&](size_t k, size_t i) { return Complex(probe.seeds[k][i]); });
    for (Num& x : call.operands[1].data) x.tangent = 0;
    const Lane first = flatten(probe.kernel(call));
    for (size_t i = 0; i < std::min(first.size(), sizes.size()); ++i)
      sizes[i] = std::abs(first[i].tangent) + std::abs(tangents[i].centre.value - first[i].tangent);
  }
  for (size_t i = 0; i < sizes.size(); ++i)
    if (const Real lost = sizes[i] - std::abs(tangents[i].centre.value); lost > 0 && lost < kInf)
      tangents[i].spread = 2 * probe.eps * lost;
}

// The derivatives from one side: `side` is 1 or -1.
Estimates differentiate(const Probe& probe, Call& call, Real side, bool conditioned = false) {
  Estimates found;
  if (probe.forward) {
    set_tangents(probe, call, [&](size_t k, size_t i) { return side * Complex(probe.seeds[k][i]); });
    for (const Num& y : flatten(run(probe, call))) found.push_back({side * y.tangent});
    if (conditioned) add_cancellation(probe, call, found);
  } else {
    for (size_t operand : probe.wrt)
      for (size_t i = 0; i < call.operands[operand].data.size(); ++i) {
        auto along = [&](Complex direction) {
          call.operands[operand].data[i].tangent = side * direction;
          Weighted both = weigh(probe, call);
          if (probe.twice && operand == 0) {
            // The gradients of its two uses are added, and can cancel.
            call.operands[1].data[i].tangent = 0;
            const Real first = weigh(probe, call, false).total;
            both.cancelled += std::fabs(first) + std::fabs(both.total - first) - std::fabs(both.total);
          }
          return both;
        };
        const Weighted re = along({1, 0}), im = probe.complex[operand] ? along({0, 1}) : Weighted{};
        call.operands[operand].data[i].tangent = 0;
        // The upstream gradient is an operand too: terms that cancel are its conditioning.
        found.push_back({side * Complex(re.total, im.total), probe.eps * (re.cancelled + im.cancelled)});
      }
    set_tangents(probe, call, [&](size_t, size_t) { return side; });
    found.push_back({side * weigh(probe, call).total});
  }
  set_tangents(probe, call, [](size_t, size_t) { return 0; });
  return found;
}

Real distance(const Num& a, const Num& b) {
  const Complex gap = a.value - b.value;
  return gap.imag() == 0 ? std::fabs(gap.real()) : std::abs(gap);
}

// Adds to each spread how far `moved` lies outside the estimate. False if any is not finite.
bool widen(Estimates& estimates, const Lane& moved, std::vector<bool>& done) {
  if (moved.size() != estimates.size()) return true;
  bool complete = true;
  for (size_t i = 0; i < moved.size(); ++i) {
    if (done[i] || !isfinite(estimates[i].centre)) continue;
    done[i] = isfinite(moved[i]);
    complete &= done[i];
    if (done[i])
      estimates[i].spread += std::max(distance(moved[i], estimates[i].centre) - estimates[i].kink, 0.0L);
  }
  return complete;
}

void condition(const Probe& probe, Call& call, Num& element, Evaluation& at) {
  const Complex original = element.value;
  std::vector<bool> values_done(at.values.size()), derivatives_done(at.derivatives.size());
  // At the end of a domain only one of the two neighbours exists.
  for (const Real scale : {1 - probe.eps, 1 + probe.eps}) {
    element.value = original * scale;
    bool complete = widen(at.values, flatten(run(probe, call)), values_done);
    if (!probe.wrt.empty()) {
      Lane moved;
      for (const Estimate& d : differentiate(probe, call, 1)) moved.push_back(d.centre);
      complete &= widen(at.derivatives, moved, derivatives_done);
    }
    if (complete) break;
  }
  element.value = original;
}

}  // namespace

Evaluation evaluate(const Probe& probe, Call& call) {
  Evaluation at;
  span = {};
  for (const Tensor& result : run(probe, call)) {
    at.shapes.push_back(result.shape);
    for (const Num& y : result.data) at.values.push_back({y});
  }
  at.span = span;
  if (!probe.wrt.empty()) {
    at.derivatives = differentiate(probe, call, 1, true);
    const Estimates left = differentiate(probe, call, -1);
    for (size_t i = 0; i < std::min(left.size(), at.derivatives.size()); ++i) {
      Estimate& d = at.derivatives[i];
      d.kink = distance(d.centre, left[i].centre) / 2;
      d.centre = (d.centre.value + left[i].centre.value) / 2.0L;
    }
  }
  if (probe.eps > 0)
    for (size_t k = 0; k < call.operands.size(); ++k)
      if (probe.data[k] && !(probe.twice && k == 1))
        for (Num& element : call.operands[k].data)
          if (!element.is_integer() && element && isfinite(element)) condition(probe, call, element, at);
  return at;
}

}  // namespace zd
