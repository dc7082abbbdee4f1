#include "config/rule_parser.hpp"
#include "tests/fuzz/target.hpp"

void try_input(std::string_view bytes) {
  using namespace baker::config;
  static const std::vector<Axis> axes = {{.name = "A", .kind = AxisKind::boolean, .values = {{"0"}, {"1"}}},
                                         {.name = "B", .values = {{"-1"}, {"0x10"}, {"2.5f"}}, .stride = 2},
                                         {.name = "C", .values = {{"low"}, {"a b"}}, .stride = 6}};
  const auto rule = parse_rule(bytes, axes);
  if (!rule) return must_hold(rule.error().offset <= bytes.size());
  const Rule opposite = rule->negated();
  for (uint64_t index = 0; index < 12; ++index)
    must_hold(rule->holds(axes, index) != opposite.holds(axes, index));
}
