#include "evaluate.hpp"

#include <algorithm>

namespace zd {
namespace {

Tensors run(const Probe& probe, Call& call) {
  if (probe.twice) call.operands[1] = call.operands[0];
  return probe.kernel(call);
}

Lane flatten(Tensors tensors) {
  if (tensors.size() == 1) return std::move(tensors[0].data);
  Lane all;
  for (const Tensor& x : tensors) all.insert(all.end(), x.data.begin(), x.data.end());
  return all;
}

struct Weighted {
  Real total = 0, cancelled = 0, terms = 0;
};

// The derivative of <upstream, results> along the tangents that the operands had.
Weighted weigh(const Probe& probe, const Tensors& results) {
  Real total = 0, size = 0, terms = 0;
  for (size_t k = 0; k < results.size(); ++k)
    for (size_t i = 0; i < std::min(probe.seeds.at(k).size(), results[k].data.size()); ++i) {
      const Complex tangent = results[k].data[i].tangent;
      const Real term = tangent.real() * probe.seeds[k][i].real() +
                        tangent.imag() * probe.seeds[k][i].imag();
      total += term;
      size += std::fabs(term);
      if (probe.seeds[k][i] != 0.0) terms += std::max(std::fabs(term), std::fabs(tangent.real()));
    }
  return {total, size - std::fabs(total), terms};
}

template <class F>
void set_tangents(const Probe& probe, Call& call, F f) {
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
      for (size_t i = 0; i < std::min(terms.size(), sizes.size()); ++i) {
        sizes[i] += std::abs(terms[i].tangent);
        tangents[i].terms += std::abs(terms[i].tangent) / std::min(std::abs(probe.seeds[operand][element]), 1.0);
      }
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
      tangents[i].spread = probe.eps * lost;
}

// The derivatives from one side: `side` is 1 or -1. `results` are those of the last run, if any.
Estimates differentiate(const Probe& probe, Call& call, Real side, Tensors& results,
                        bool conditioned = false) {
  Estimates found;
  if (probe.forward) {
    set_tangents(probe, call, [&](size_t k, size_t i) { return side * Complex(probe.seeds[k][i]); });
    for (const Num& y : flatten(results = run(probe, call))) found.push_back({side * y.tangent});
    if (conditioned) add_cancellation(probe, call, found);
    set_tangents(probe, call, [](size_t, size_t) { return 0; });
  } else {
    for (size_t operand : probe.wrt)
      for (size_t i = 0; i < call.operands[operand].data.size(); ++i) {
        auto along = [&](Complex direction) {
          call.operands[operand].data[i].tangent = side * direction;
          Weighted both = weigh(probe, results = run(probe, call));
          if (probe.twice && operand == 0) {
            // The gradients of its two uses are added, and can cancel.
            call.operands[1].data[i].tangent = 0;
            const Real first = weigh(probe, probe.kernel(call)).total;
            both.cancelled += std::fabs(first) + std::fabs(both.total - first) - std::fabs(both.total);
          }
          return both;
        };
        const Weighted re = along({1, 0}), im = probe.complex[operand] ? along({0, 1}) : Weighted{};
        call.operands[operand].data[i].tangent = 0;
        // The upstream gradient is an operand too: terms that cancel are its conditioning.
        found.push_back({side * Complex(re.total, im.total), probe.eps * (re.cancelled + im.cancelled)});
        found.back().terms = std::max(re.terms, im.terms);
      }
  }
  return found;
}

// The sum of the real parts of all gradients, from one side.
Estimate total_gradient(const Probe& probe, Call& call, Real side) {
  set_tangents(probe, call, [&](size_t, size_t) { return side; });
  const Real total = weigh(probe, run(probe, call)).total;
  set_tangents(probe, call, [](size_t, size_t) { return 0; });
  return {side * total};
}

Real distance(const Num& a, const Num& b) {
  const Complex gap = a.value - b.value;
  return gap.imag() == 0 ? std::fabs(gap.real()) : std::abs(gap);
}

// Makes `right` the middle of the two one-sided derivatives.
void straddle(Estimate& right, const Estimate& left) {
  right.kink = distance(right.centre, left.centre) / 2;
  right.centre = (right.centre.value + left.centre.value) / 2.0L;
}

// Adds to the spread how far `moved` lies outside the estimate. False if it is not finite.
bool widen(Estimate& estimate, const Num& moved) {
  if (estimate.widened || !isfinite(estimate.centre)) return true;
  estimate.widened = isfinite(moved);
  if (estimate.widened)
    estimate.spread += std::max(distance(moved, estimate.centre) - estimate.kink, 0.0L);
  return estimate.widened;
}

bool is_movable(const Num& x) { return !x.is_integer() && x && isfinite(x); }

// Moves `count` elements at once, of which no two may reach the same estimate.
void condition(const Probe& probe, Call& call, Num* elements, size_t count, Evaluation& at,
               bool tied) {
  if (std::none_of(elements, elements + count, is_movable)) return;
  const Lane originals(elements, elements + count);
  for (Estimates* estimates : {&at.values, &at.derivatives})
    for (Estimate& estimate : *estimates) estimate.widened = false;
  // At the end of a domain only one of the two neighbours exists.
  for (const Real scale : {1 - probe.eps, 1 + probe.eps}) {
    for (size_t i = 0; i < count; ++i)
      if (is_movable(originals[i])) elements[i].value = originals[i].value * scale;
    Tensors results;
    Estimates derivatives = differentiate(probe, call, 1, results);
    if (tied) derivatives.push_back(total_gradient(probe, call, 1));
    const Lane values = flatten(results.empty() ? run(probe, call) : std::move(results));
    bool complete = true;
    if (values.size() == at.values.size()) {
      for (size_t i = 0; i < values.size(); ++i) complete &= widen(at.values[i], values[i]);
      for (size_t i = 0; i < std::min(derivatives.size(), at.derivatives.size()); ++i)
        complete &= widen(at.derivatives[i], derivatives[i].centre);
    }
    if (complete) break;
  }
  std::copy(originals.begin(), originals.end(), elements);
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
  bool tied = false;
  if (!probe.wrt.empty()) {
    Tensors results;
    at.derivatives = differentiate(probe, call, 1, results, true);
    const Estimates left = differentiate(probe, call, -1, results);
    for (size_t i = 0; i < std::min(left.size(), at.derivatives.size()); ++i) {
      straddle(at.derivatives[i], left[i]);
      tied |= !probe.forward && at.derivatives[i].kink > 0;
    }
    if (!probe.forward) at.derivatives.push_back(tied ? total_gradient(probe, call, 1) : Estimate{});
    if (tied) straddle(at.derivatives.back(), total_gradient(probe, call, -1));
  }
  if (probe.eps > 0)
    for (size_t k = 0; k < call.operands.size(); ++k)
      if (probe.data[k] && !(probe.twice && k == 1)) {
        Lane& lane = call.operands[k].data;
        const size_t step = probe.elementwise && probe.wrt.empty() ? lane.size() : 1;
        for (size_t i = 0; i < lane.size(); i += step) condition(probe, call, &lane[i], step, at, tied);
      }
  return at;
}

}  // namespace zd
