#include "compiler/frontend/library_entry.hpp"

#include <algorithm>

#include "compiler/compile.hpp"
#include "compiler/ir/instruction.hpp"
#include "compiler/reflect/reflect_dxil.hpp"
#include "compiler/reflect/reflect_module.hpp"
#include "compiler/spirv/instruction_words.hpp"

namespace baker {
namespace {

using ir::Op;

struct LibraryEntry {
  std::string name;
  std::optional<Stage> stage;
  uint32_t function = 0;  ///< Its id, in SPIR-V.
};

Result<LibraryEntry> choose(const std::vector<LibraryEntry>& entries, const CompileOptions& options) {
  const auto named = std::ranges::find(entries, options.entry, &LibraryEntry::name);
  if (named != entries.end() && named->stage == options.stage) return *named;
  if (named == entries.end() && options.entry == "main" &&
      std::ranges::count(entries, options.stage, &LibraryEntry::stage) == 1)
    return *std::ranges::find(entries, options.stage, &LibraryEntry::stage);
  std::string known;
  for (const LibraryEntry& each : entries)
    known += fmt::format("{}{} ({})", known.empty() ? "; it has " : ", ", each.name,
                         each.stage ? name_of(*each.stage) : "?");
  return fail("the source has no {} entry point {}{}", name_of(options.stage), options.entry, known);
}

/// The other entry points become functions that nothing calls, which the back end removes.
Result<Words> keep_entry_in_spirv(const Words& module, const CompileOptions& options) {
  const std::vector<std::span<const uint32_t>> instructions = ir::instructions_in(module);
  std::vector<LibraryEntry> entries;
  for (const std::span<const uint32_t> words : instructions) {
    if (ir::opcode_of(words) != Op::EntryPoint || words.size() < 4) continue;
    entries.push_back({ir::unpack_string({&words[3], static_cast<uint32_t>(words.size() - 3)}),
                       ir::stage_of_model(static_cast<ir::ExecutionModel>(words[1])), words[2]});
  }
  const Result<LibraryEntry> chosen = choose(entries, options);
  if (!chosen) return failure_of(chosen);
  Words kept(module.begin(), module.begin() + ir::spirv_header_words);
  for (const std::span<const uint32_t> words : instructions) {
    const Op opcode = ir::opcode_of(words);
    const size_t function = opcode == Op::EntryPoint                                       ? 2
                            : opcode == Op::ExecutionMode || opcode == Op::ExecutionModeId ? 1
                                                                                           : 0;
    if (function == 0 || function >= words.size() || words[function] == chosen->function)
      kept.insert(kept.end(), words.begin(), words.end());
  }
  return kept;
}

std::vector<LibraryEntry> entries_in_dxil(const Words& container) {
  std::vector<LibraryEntry> entries;
  const Reflection library = reflect_dxil(bytes_of(container)).value_or(Reflection());
  for (const Reflection& each : library.entries) entries.push_back({each.entry, each.stage});
  return entries;
}

FrontEndResult refused(FrontEndResult result, const Error& error) {
  result.diagnostics.push_back({.message = error.message});
  return result;
}

FrontEndResult compile_entry_to_dxil(const SourceText& source, const CompileOptions& options) {
  FrontEndResult alone = compile_externally(source, options, {.only_export = options.entry});
  if (!alone.module.empty() && choose(entries_in_dxil(alone.module), options)) return alone;
  // Only the whole library shows which entry points there are.
  FrontEndResult whole = compile_externally(source, options);
  if (whole.module.empty()) return whole;
  const Result<LibraryEntry> chosen = choose(entries_in_dxil(whole.module), options);
  if (!chosen) return refused(std::move(whole), chosen.error());
  return compile_externally(source, options, {.only_export = chosen->name});
}

}  // namespace

FrontEndResult compile_entry_of_library(const SourceText& source, const CompileOptions& options) {
  if (options.target == Target::dxil) return compile_entry_to_dxil(source, options);
  FrontEndResult result = compile_externally(source, options);
  if (result.module.empty()) return result;
  Result<Words> kept = keep_entry_in_spirv(result.module, options);
  if (!kept) return refused(std::move(result), kept.error());
  result.module = std::move(*kept);
  return result;
}

}  // namespace baker
