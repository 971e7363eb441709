// Evaluates one call: its values, its derivatives, and how well conditioned both are.
#pragma once

#include "registry.hpp"

namespace zd {

// One exact number, with what the tolerance rule needs to know about it.
struct Estimate {
  Num centre;
  Real spread = 0;  // how far it moves when each input in turn is scaled by 1 - eps, summed
  Real kink = 0;    // half the distance between the two one-sided derivatives
  Real terms = 0;   // of a derivative: the summed sizes of its terms, each with or without its seed
  bool widened = false;  // whether `spread` has the share of the input now being scaled
};
using Estimates = std::vector<Estimate>;

struct Probe {
  Kernel kernel;
  Real eps = 0;                  // 0 leaves conditioning out
  std::vector<bool> data;        // for each operand, whether rounding could disturb it
  std::vector<bool> complex;     // for each operand, whether it has an imaginary part to vary
  bool twice = false;            // the second operand is the first one again
  std::vector<size_t> wrt;       // the operands to differentiate by
  bool forward = false;          // tangents of the results, not gradients of the operands
  std::vector<std::vector<std::complex<double>>> seeds;  // upstream gradients, or input tangents
  bool elementwise = false;      // each result element depends on one element of each operand
};

struct Evaluation {
  std::vector<Shape> shapes;
  Estimates values;  // the elements of all results, one result after the other
  // Forward: the tangent of each element of `values`. Reverse: the gradient of each element of
  // each operand in `wrt`, and last the sum of their real parts, which stays fixed at a tie
  // however the tied operands share the gradient. It is 0 where no gradient has a kink.
  Estimates derivatives;
  Span span;
};

Evaluation evaluate(const Probe& probe, Call& call);

}  // namespace zd
