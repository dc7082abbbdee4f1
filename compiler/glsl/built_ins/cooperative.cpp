// The functions on cooperative matrices and tensor layouts. Each takes types of any shape, so its one
// overload follows from the arguments.
#include "compiler/glsl/built_ins/functions.hpp"
#include "compiler/spirv/recent.hpp"

namespace baker::glsl {
namespace {

constexpr const char* misused = "this call of a function on cooperative matrices or tensors";

bool is(const Node& argument, Basic basic) {
  return argument.type->basic == basic && !argument.type->element;
}

class CooperativeCall {
 public:
  CooperativeCall(Context& context, const BuiltInFunction& function, std::span<Node* const> arguments)
      : context_(context),
        op_(function.op),
        arguments_(arguments),
        parameters_(context.arena.make_array<Parameter>(arguments.size())) {
    require(!arguments.empty(), misused);
    for (size_t at = 0; at < arguments.size(); ++at) parameters_[at].type = arguments[at]->type;
  }

  /// Checks the arguments, and returns the type of the result.
  const Type* check() {
    if (op_ == recent::create_tensor_layout || op_ == recent::create_tensor_view) return check_creation();
    if (argument(0).type->is_tensor()) return check_setter();
    require(argument(0).type->is_cooperative(), misused);
    if (op_ == recent::cooperative_matrix_multiply_add) return check_product();
    if (op_ != recent::cooperative_matrix_store && op_ != recent::matrix_store_tensor)
      parameters_[0].storage = Storage::out;
    if (op_ == recent::cooperative_matrix_load || op_ == recent::cooperative_matrix_store) {
      check_strided_access();
    } else if (op_ == recent::matrix_load_tensor || op_ == recent::matrix_store_tensor) {
      check_tensor_access();
    } else {
      check_transformation();
    }
    return &void_type;
  }

  std::span<const Parameter> parameters() const { return parameters_; }

 private:
  const Node& argument(size_t at) const {
    require(at < arguments_.size(), misused);
    return *arguments_[at];
  }
  void take(size_t at, Basic basic) { parameters_[at].type = numeric(basic); }
  const Type* component() const { return numeric(argument(0).type->basic); }

  const Type* check_creation() {
    std::vector<Extent> given;
    for (const Node* each : arguments_) given.push_back(type_parameter_of(*each));
    const bool is_view = op_ == recent::create_tensor_view;
    for (size_t at = 0; at < given.size(); ++at)
      require(is(argument(at), Basic::boolean) == (is_view && at == 1), misused);
    return tensor_type(context_.arena, is_view ? Basic::tensor_view : Basic::tensor_layout, given);
  }

  const Type* check_setter() {
    const Type* type = argument(0).type;
    const uint32_t dimensions = type->parameters[0].value;
    const bool is_of_view = op_ >= recent::set_view_dimension && op_ <= recent::set_view_clip;
    const size_t count = op_ == recent::slice_layout             ? 2 * dimensions
                         : op_ == recent::set_layout_clamp_value ? 1
                         : op_ == recent::set_view_clip          ? 4
                                                                 : dimensions;
    require(op_ >= recent::set_layout_dimension && op_ <= recent::set_layout_block_size &&
                is(argument(0), Basic::tensor_view) == is_of_view && arguments_.size() == 1 + count,
            misused);
    for (size_t at = 1; at <= count; ++at) take(at, Basic::uint32);
    return type;
  }

  const Type* check_product() {
    for (uint32_t use = 0; use < 3; ++use)
      require(argument(use).type->is_cooperative() && (*argument(use).type->cooperative)[3].value == use,
              misused);
    const CooperativeShape &a = *argument(0).type->cooperative, &b = *argument(1).type->cooperative,
                           &c = *argument(2).type->cooperative;
    require(a[0] == b[0] && a[0] == c[0] && a[1] == c[1] && a[2] == b[1] && b[2] == c[2] &&
                arguments_.size() <= 4,
            misused);
    if (arguments_.size() == 4) {
      require(argument(3).is_folded(), misused);
      take(3, Basic::int32);
    }
    return argument(2).type;
  }

  void check_strided_access() {
    const Type* element = argument(1).type->element;
    const bool holds_numbers = element && (element->is_scalar() || element->is_vector()) &&
                               element->rows != 3 && element->basic != Basic::boolean;
    require(holds_numbers && is_in_memory(argument(1)) && argument(4).is_folded() &&
                argument(4).values[0].bits <= 1 && arguments_.size() == 5,
            misused);
    take(2, Basic::uint32);
    take(3, Basic::uint32);
    take(4, Basic::int32);
  }

  void check_tensor_access() {
    require(argument(1).type->element && is_in_memory(argument(1)) && is(argument(3), Basic::tensor_layout),
            misused);
    take(2, Basic::uint32);
    size_t next = 4;
    if (next < arguments_.size() && is(argument(next), Basic::tensor_view)) ++next;
    if (next == arguments_.size()) return;
    const std::span<Variable* const> decoder = callback(next);
    const auto is_position = [](const Variable* each) {
      return each->type->element == numeric(Basic::uint32);
    };
    require(op_ == recent::matrix_load_tensor && next + 1 == arguments_.size() && decoder.size() == 3 &&
                decoder[0]->type->is_reference() && is_position(decoder[1]) && is_position(decoder[2]),
            misused);
  }

  /// Those that compute one matrix from another.
  void check_transformation() {
    require(argument(1).type->is_cooperative() && argument(1).type->basic == argument(0).type->basic,
            misused);
    if (op_ == recent::matrix_transpose) return require(arguments_.size() == 2, misused);
    if (op_ == recent::matrix_reduce) {
      const std::span<Variable* const> combiner = callback(3);
      require(arguments_.size() == 4 && argument(2).is_folded() && combiner.size() == 2 &&
                  combiner[0]->type == component() && combiner[1]->type == component(),
              misused);
      return take(2, Basic::int32);
    }
    require(op_ == recent::matrix_per_element && same_type(argument(0).type, argument(1).type), misused);
    const std::span<Variable* const> each = callback(2);
    require(each.size() == arguments_.size() && each[0]->type == numeric(Basic::uint32) &&
                each[1]->type == each[0]->type && each[2]->type == component(),
            misused);
    for (size_t at = 3; at < each.size(); ++at)
      require(argument(at).type->is_cooperative() ? each[at]->type == numeric(argument(at).type->basic)
                                                  : same_type(each[at]->type, argument(at).type),
              misused);
  }

  /// The parameters of a function that is an argument. It returns a component of the matrix.
  std::span<Variable* const> callback(size_t at) const {
    require(argument(at).kind == NodeKind::function, misused);
    const Function& function = *argument(at).function;
    require(function.result == component() &&
                std::ranges::all_of(
                    function.parameters,
                    [](const Variable* each) { return each->qualifiers.storage == Storage::read_only; }),
            misused);
    return function.parameters;
  }

  Context& context_;
  ir::Op op_;
  std::span<Node* const> arguments_;
  std::span<Parameter> parameters_;
};

}  // namespace

Overload cooperative_overload(Context& context, const BuiltInFunction& function,
                              std::span<Node* const> arguments) {
  CooperativeCall call(context, function, arguments);
  const Type* result = call.check();
  return {&function, result, Precision::none, call.parameters()};
}

}  // namespace baker::glsl
