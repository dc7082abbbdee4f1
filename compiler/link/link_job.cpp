// An output that no partner reads, and an input that is constant in all of them, become private variables.
// The optimizer then removes the work behind the first, and folds the second.
#include "compiler/link/link_job.hpp"

#include <algorithm>

#include "compiler/compile.hpp"
#include "compiler/frontend/front_end.hpp"
#include "compiler/ir/types.hpp"
#include "compiler/link/varyings.hpp"
#include "compiler/optimize/edits.hpp"
#include "compiler/reflect/reflection_json.hpp"
#include "compiler/spirv/grammar.hpp"
#include "compiler/spirv/reader.hpp"

namespace baker {
namespace {

using namespace ir;

bool is_only_used_by(const Module& module, Ids users, Op op) {
  return std::ranges::all_of(users, [&](Id user) { return module[user].op == op; });
}

/// Transform feedback captures an output that has an offset. One that is loaded may be shared with other
/// invocations, as in a tessellation control shader.
bool is_needless_output(const Module& module, Id output, Ids users, const std::vector<uint32_t>& read) {
  const std::vector<uint32_t> locations = locations_of(module, output);
  return !locations.empty() && is_only_used_by(module, users, Op::Store) &&
         !has_decoration_within(module, output, Decoration::Offset) &&
         !has_decoration_within(module, output, Decoration::Invariant) &&
         std::ranges::none_of(locations,
                              [&](uint32_t each) { return std::ranges::binary_search(read, each); });
}

/// An input that is decorated Sample makes the shader run for each sample, so it stays.
Id constant_for(Module& module, Id input, Ids users, std::span<const ConstantVarying> constants) {
  if (!is_only_used_by(module, users, Op::Load) || module.is_decorated(input, Decoration::Sample))
    return Id::none;
  ConstantVarying wanted = describe_varying(module, input);
  for (const ConstantVarying& each : constants) {
    wanted.bits = each.bits;
    if (wanted != each) continue;
    Components bits{};
    std::ranges::copy(each.bits, bits.begin());
    return make_constant(module, pointee_type(module, input), bits);
  }
  return Id::none;
}

void make_private(Module& module, Ids variables) {
  change_storage(module, variables, StorageClass::Private);
  for (const Id each : variables) {
    module.set_decorations(each, {});
    // Before SPIR-V 1.4, an entry point lists only its inputs and outputs.
    if (module.version < spirv_version(1, 4)) std::erase(module.entry_points[0].interface, each);
  }
}

void apply(Module& module, const StageVaryings& partners) {
  const IdMap<std::vector<Id>> users = users_of_globals(module);
  std::vector<Id> to_make_private;
  for (const Id id : module.globals) {
    if (module[id].op != Op::Variable) continue;
    const StorageClass storage = storage_of(module, id);
    if (storage == StorageClass::Output && partners.input_locations &&
        is_needless_output(module, id, users.get(id), *partners.input_locations))
      to_make_private.push_back(id);
    const Id constant = storage == StorageClass::Input
                            ? constant_for(module, id, users.get(id), partners.constant_outputs)
                            : Id::none;
    if (constant == Id::none) continue;
    module.rewrite(id, Op::Variable, {constant}, {static_cast<uint32_t>(storage)});
    to_make_private.push_back(id);
  }
  make_private(module, to_make_private);
}

}  // namespace

Result<std::vector<Artifact>> link(const LinkJob& job) {
  const Words words = words_of(job.inputs.front().bytes).value_or(Words());
  DeclaredNames names;
  auto module = read_module(words, job.options.debug ? DebugInfo::keep : DebugInfo::drop, &names);
  if (!module || module->entry_points.size() != 1) return job.inputs;

  BackendOptions options = job.options;
  options.drops_unread_varyings = module->entry_points[0].model != ExecutionModel::Vertex;
  apply(*module, job.partners);
  const Specialization nothing_bound;
  const auto linked = std::move(run_backend(std::move(*module), names, options, {&nothing_bound, 1}).front());
  if (!linked || !linked->reflection) {
    return fail("linking failed, which is a bug in baker: {}",
                linked ? "the result cannot be reflected" : linked.error().message);
  }
  return std::vector<Artifact>{{spirv_format, std::string(bytes_of(linked->words))},
                               {reflection_format, print_reflection(*linked->reflection)}};
}

}  // namespace baker
