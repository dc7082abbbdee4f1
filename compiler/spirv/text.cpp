#include "compiler/spirv/text.hpp"

#include "compiler/ir/cfg.hpp"
#include "compiler/spirv/reader.hpp"
#include "compiler/spirv/tools.hpp"
#include "compiler/spirv/writer.hpp"

namespace baker::ir {

std::string to_text(const Module& module) {
  Module ordered = module.clone();
  for (Function& function : ordered.functions) {
    const Cfg cfg(ordered, function);
    std::erase_if(function.blocks, [&](Id block) { return cfg.place_of(block) != nowhere; });
    const std::vector<Id> structured = cfg.labels(0, cfg.size());
    function.blocks.insert(function.blocks.begin(), structured.begin(), structured.end());
  }
  const Result<std::string> text = disassemble(write_module(ordered));
  return text ? *text : "; " + text.error().message + "\n";
}

Result<Module> parse_text(std::string_view text) {
  const Result<std::vector<uint32_t>> words = assemble(text);
  if (!words) return failure_of(words);
  auto module = read_module(*words);
  if (!module) return fail("{}", module.error().message);
  return std::move(*module);
}

}  // namespace baker::ir
