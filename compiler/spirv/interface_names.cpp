#include "compiler/spirv/interface_names.hpp"

#include "compiler/ir/types.hpp"

namespace baker::ir {
namespace {

bool is_interface(const Module& module, Id global) {
  if (module[global].op != Op::Variable) return module.is_decorated(global, Decoration::SpecId);
  const StorageClass storage = storage_of(module, global);
  return storage != StorageClass::Private && storage != StorageClass::Workgroup;
}

void name(Module& module, const DeclaredNames& names, Id id) {
  if (module.names.contains(id)) return;
  const auto add = [&](uint32_t member) {
    if (const std::string_view text = names.of(id, member); !text.empty())
      module.names[id].push_back({member, std::string(text)});
  };
  add(AppliedDecoration::whole);
  if (module[id].op != Op::TypeStruct) return;
  for (uint32_t member = 0; member < element_count(module, id); ++member) add(member);
}

}  // namespace

void name_interface(Module& module, const DeclaredNames& names) {
  std::vector<Id> types;
  for (const Id global : module.globals) {
    if (!is_interface(module, global)) continue;
    name(module, names, global);
    types.push_back(module[global].type);
  }
  IdSet seen(module.id_count());
  while (!types.empty()) {
    const Id type = types.back();
    types.pop_back();
    if (!seen.insert(type)) continue;
    name(module, names, type);
    for (const Id part : module[type].operands) types.push_back(part);
  }
}

}  // namespace baker::ir
