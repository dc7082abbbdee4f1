#include "baker/output/shader_json.hpp"

#include "support/json_text.hpp"

namespace baker::output {
namespace {

std::string axis_json(const config::Axis& axis) {
  constexpr std::string_view kinds[] = {"bool", "flag", "list", "choice"};
  std::vector<std::string> values;
  for (const config::AxisValue& value : axis.values) values.push_back(json_string(value.name));
  return fmt::format(R"({{"name": {}, "kind": "{}", "values": {}, "default": {}{}}})", json_string(axis.name),
                     kinds[static_cast<size_t>(axis.kind)], json_list(values), values[axis.default_value],
                     axis.constant_id ? fmt::format(R"(, "constant_id": {})", *axis.constant_id) : "");
}

}  // namespace

std::string shader_members_json(const config::Shader& shader) {
  std::vector<std::string> axes;
  for (const config::Axis& axis : shader.axes) axes.push_back(axis_json(axis));
  return fmt::format(R"("name": {}, "source": {}, "stage": "{}", "axes": {})", json_string(shader.name),
                     json_string(shader.source), name_of(shader.stage), json_list(axes));
}

}  // namespace baker::output
