#include "compiler/frontend/debug_sources.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/frontend/copied_files.hpp"
#include "compiler/frontend/debug_places.hpp"
#include "compiler/frontend/external_arguments.hpp"
#include "compiler/ir/validator.hpp"
#include "compiler/spirv/debug_info.hpp"
#include "compiler/spirv/grammar.hpp"
#include "compiler/spirv/reader.hpp"
#include "compiler/spirv/writer.hpp"
#include "support/path.hpp"

namespace baker {
namespace {

using namespace ir;

/// A file that has an absolute path is named from the deepest folder that holds all such files.
std::vector<std::string> relative_names(std::span<const OriginalFile> files) {
  std::optional<std::vector<std::string>> common;
  for (const OriginalFile& file : files) {
    if (!Path(file.name).is_absolute()) continue;
    const std::vector<std::string> folder = Path(file.name).parent().parts();
    if (!common) common = folder;
    common->erase(std::ranges::mismatch(*common, folder).in1, common->end());
  }
  std::vector<std::string> names;
  for (const OriginalFile& file : files) {
    if (!Path(file.name).is_absolute()) {
      names.push_back(file.name);
      continue;
    }
    const std::vector<std::string> parts = Path(file.name).parts();
    Path name;
    // Files on two drives have no folder in common, and lose only their roots.
    for (const std::string& part : std::span(parts).subspan(std::max<size_t>(common->size(), 1)))
      name = name / part;
    std::string unique = name;
    while (std::ranges::count(files, unique, &OriginalFile::name) + std::ranges::count(names, unique) != 0)
      unique.insert(0, "../");
    names.push_back(std::move(unique));
  }
  return names;
}

class DebugSourceEditor {
 public:
  DebugSourceEditor(Module& module, const SourceText& source, const CompileOptions& options)
      : module_(module),
        source_(source),
        options_(options),
        unit_(find_compilation_unit(module)),
        names_(relative_names(source.originals)) {}

  void run() {
    rename_files();
    replace_texts();
    record_macros();
    // The glslang inside baker counts the columns of preprocessed text.
    fit_debug_places_to_text(module_, options_.is_external() ? Columns::known : Columns::unknown);
    use_version_100();
  }

 private:
  std::string text_of(Id string) const { return unpack_string(module_[string].literals); }

  /// The position in `originals` of the file that the front end gave this name. slangc gives the absolute
  /// paths of the copies, so the longest ending decides.
  std::optional<size_t> find_original(const std::string& name) const {
    const Path path = Path(name).normal();
    std::optional<size_t> found;
    size_t longest = 0;
    for (size_t at = 0; at < source_.originals.size(); ++at) {
      const std::string& original = source_.originals[at].name;
      if (!options_.is_external()) {
        if (name == original) return at;
        continue;
      }
      const std::string copy = Path(name_of_copy(original)).normal();
      const bool matches = path.is_absolute() ? path.string().ends_with('/' + copy) : path.string() == copy;
      if (!matches || copy.size() <= longest) continue;
      found = at;
      longest = copy.size();
    }
    return found;
  }

  void rename_files() {
    IdSet renamed;
    const auto rename = [&](Id string) {
      if (string == Id::none || !renamed.insert(string)) return;
      const std::string name = text_of(string);
      if (const std::optional<size_t> original = find_original(name)) {
        originals_[string] = original;
        module_.set_literals(string, pack_string(names_[*original]));
      } else if (Path(name).is_absolute()) {
        module_.set_literals(string, pack_string(std::string(Path(name).filename())));
      }
    };
    for (const Id id : module_.globals) {
      if (debug_op_of(module_, id) == DebugOp::source) rename(module_[id].operands[1]);
    }
    for (const Id id : module_.source_info) {
      for (const Id file : module_[id].operands) rename(file);
    }
    for (const SourceLocation& location : module_.locations) rename(location.file);
  }

  /// Appends a DebugSource to the globals, followed by the DebugSourceContinued that its text needs.
  void append_source(Id id, size_t original) {
    const std::vector<std::string_view> pieces = split_source_text(source_.originals[original].text);
    const Ids operands = module_[id].operands;
    module_.set_operands(id, {operands[0], operands[1], add_string(module_, pieces.front())});
    module_.globals.push_back(id);
    for (const std::string_view piece : std::span(pieces).subspan(1))
      add_global(DebugOp::source_continued, {add_string(module_, piece)});
  }

  void replace_texts() {
    std::vector<bool> is_embedded(source_.originals.size());
    std::optional<size_t> original;  // Of the latest DebugSource.
    for (const Id id : std::exchange(module_.globals, {})) {
      const std::optional<DebugOp> op = debug_op_of(module_, id);
      if (op == DebugOp::source) original = originals_.get(module_[id].operands[1]);
      if (op == DebugOp::source && original) {
        append_source(id, *original);
        is_embedded[*original] = true;
      } else if (op != DebugOp::source_continued || !original) {
        module_.globals.push_back(id);
      }
    }
    // The front end does not mention a file that has no code, such as a header of macros.
    for (size_t at = 0; at < is_embedded.size(); ++at) {
      if (!is_embedded[at])
        append_source(
            add_debug_instruction(module_, unit_, DebugOp::source, {add_string(module_, names_[at])}), at);
    }
  }

  /// The compiler's arguments with the macros, and without the folders of this machine.
  std::string command_line() const {
    SourceText described{.name = names_.front(), .external = source_.external.value_or(ExternalInput())};
    described.external->defines = source_.macros;
    described.external->include_dirs.clear();
    std::string line;
    for (const std::string& word : external_arguments(described, options_, ""))
      line += fmt::format("{0}{1}{2}{1}", line.empty() ? "" : " ", word.contains(' ') ? "\"" : "", word);
    return line;
  }

  /// glslang puts '@' before the name of HLSL's entry point.
  bool names_entry_point(const std::string& name) const {
    if (options_.language == Language::glsl) return name == "main" || name == options_.entry;
    return name == options_.entry || name == '@' + options_.entry;
  }

  /// RenderDoc shows the arguments of DebugEntryPoint, and compiles an edited shader with them.
  void record_macros() {
    const Id arguments = add_string(module_, split_source_text(command_line()).front());
    bool has_entry_point = false;
    Id main_function = Id::none;
    for (const Id id : module_.globals) {
      const std::optional<DebugOp> op = debug_op_of(module_, id);
      const Ids operands = module_[id].operands;
      if (op == DebugOp::function && names_entry_point(text_of(operands[1]))) main_function = id;
      if (op != DebugOp::entry_point) continue;
      // A newer glslang has the working directory in one more operand.
      module_.set_operands(id, {operands[0], operands[1], operands[2], operands[3], arguments});
      has_entry_point = true;
    }
    if (!has_entry_point && main_function != Id::none) {
      add_global(DebugOp::entry_point,
                 {main_function, unit_, add_string(module_, name_of(options_.compiler)), arguments});
    }
    // glslangValidator also records each -D in this form, and the library leaves that to its caller.
    if (options_.is_external() || module_.version < spirv_version(1, 1)) return;
    for (const std::string& macro : source_.macros) {
      module_.source_info.push_back(
          module_.add(Op::ModuleProcessed, Id::none, {},
                      pack_string(split_source_text("define-macro " + macro).front())));
    }
  }

  /// glslang names a later version of the instruction set for the sake of the working directory, and
  /// debuggers look for version 100. Only the types that it lacks, such as cooperative matrices, need more.
  void use_version_100() {
    const auto is_newer = [&](Id id) {
      const std::optional<DebugOp> op = debug_op_of(module_, id);
      return op > DebugOp::last_of_version_100 ||
             (op == DebugOp::type_basic && module_[id].operands.size() > 5);
    };
    if (std::ranges::none_of(module_.globals, is_newer))
      module_.set_literals(module_[unit_].operands[0], pack_string("NonSemantic.Shader.DebugInfo.100"));
  }

  void add_global(DebugOp op, Ids operands) {
    module_.globals.push_back(add_debug_instruction(module_, unit_, op, operands));
  }

  Module& module_;
  const SourceText& source_;
  const CompileOptions& options_;
  Id unit_;
  std::vector<std::string> names_;          ///< One for each of the source's `originals`.
  IdMap<std::optional<size_t>> originals_;  ///< For each OpString that names one, its position.
};

}  // namespace

Result<Words> with_debug_sources(const Words& words, const SourceText& source,
                                 const CompileOptions& options) {
  auto module = read_module(words);
  if (!module) return fail("{}", module.error().message);
  if (find_compilation_unit(*module) == Id::none || source.originals.empty()) return words;
  try {
    check_structure(*module);
    DebugSourceEditor(*module, source, options).run();
    return write_module(*module);
  } catch (const BrokenInvariant& error) {
    return fail("invalid SPIR-V: {}", error.message);
  }
}

}  // namespace baker
