#include <utility>

#include "../registry.hpp"

namespace zd {
namespace {

// A count past the widest dtype shifts every bit out. So does one that wrapped below zero.
int count(X n) { return n.whole < 0 || n.whole > 64 ? 64 : static_cast<int>(n.whole); }

Num gcd(X x, X y) {
  Int a = abs(x).whole, b = abs(y).whole;
  while (b) a = std::exchange(b, a % b);
  return a;
}

Num lcm(X x, X y) { return x && y ? Num(abs(x).whole / gcd(x, y).whole) * abs(y) : Num(0); }

const Family integer_ops([] {
  binary("bitwise_and", [](X a, X b) { return Num(a.whole & b.whole); });
  binary("bitwise_or", [](X a, X b) { return Num(a.whole | b.whole); });
  binary("bitwise_xor", [](X a, X b) { return Num(a.whole ^ b.whole); });
  binary("bitwise_left_shift", [](X a, X n) { return a * Num(Int(1) << count(n)); });
  binary("bitwise_right_shift", [](X a, X n) { return Num(a.whole >> count(n)); });
  binary("gcd", gcd);
  binary("lcm", lcm);
});

}  // namespace
}  // namespace zd
