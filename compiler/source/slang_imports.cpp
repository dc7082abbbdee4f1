// The parts of a `Gatherer` that follow Slang's imports. Most imports name their files plainly. Where one may
// not, as when a macro has a part in it, slangc is asked for its dependency list, which costs a compile.
#include <algorithm>

#include "compiler/frontend/copied_files.hpp"
#include "compiler/source/gatherer.hpp"

namespace baker::source {

/// `import a.b_c;` is a/b_c.slang or a/b-c.slang.
void Gatherer::follow_import(Tokens rest, const SourceFile& importer, SourceRewriter& rewriter) {
  const bool is_quoted = rest.front().kind == TokenKind::string;
  std::string name(is_quoted ? rest.front().text().substr(1, rest.front().size - 2) : "");
  for (size_t at = 0;
       !is_quoted && at < rest.size() && (at % 2 ? rest[at].is('.') : rest[at].is_identifier()); ++at) {
    name += at % 2 ? "/" : rest[at].text();
    imported_words_.insert(rest[at].text());
  }
  const bool is_built_in = name == "glsl";
  if (!name.ends_with(".slang")) name += ".slang";
  const std::string header = '"' + name + '"';
  std::string dashed_header = header;
  std::ranges::replace(dashed_header, '_', '-');
  const SourceFile* plain = search(header, importer);
  const SourceFile* dashed = search(dashed_header, importer);
  if (is_quoted) follow(rest.first(1), rest.front().text(), plain ? plain : dashed, importer, rewriter);
  // slangc would prefer a precompiled module to its source, even one that is out of date.
  const bool is_found = plain || dashed || add_precompiled_module(header, importer) ||
                        add_precompiled_module(dashed_header, importer);
  has_unknown_import_ |= !is_found && !is_built_in;
}

bool Gatherer::add_precompiled_module(const std::string& header, const SourceFile& importer) {
  for (const std::string& source : include_candidates(header, importer, request_)) {
    const std::string path = source + "-module";
    const Result<std::optional<FileContent>>& file = files_.bytes_at(path);
    if (!file || !*file) {
      summary().missing.push_back(path);
      continue;
    }
    summary().files.push_back({path, hash_bytes((*file)->bytes)});
    input_.files.push_back({name_of_copy(Path(path).normal().string()), (*file)->bytes});
    return true;
  }
  return false;
}

bool Gatherer::may_have_missed_imports() const {
  return has_unknown_import_ || std::ranges::any_of(imported_words_, [&](std::string_view word) {
           return macro_names_.contains(word);
         });
}

/// slangc lists real paths. Each is searched for again under every name that it can have been found by, which
/// also notes the places where another file would hide it.
void Gatherer::add_what_slangc_lists() {
  if (!files_.external_compiler(Compiler::slangc)->identity) return;
  const SourceText source{
      .name = request_.path,
      .external = ExternalInput{.defines = input_.defines, .include_dirs = request_.include_dirs}};
  const SlangDependencies& listed = files_.slang_dependencies(source, options_);
  for (const Path& file : listed.files) {
    std::string name;
    for (Path rest = file; rest != rest.parent(); rest = rest.parent()) {
      name = name.empty() ? rest.filename() : rest.filename() + '/' + name;
      for (const SourceFile* importer : std::vector(found_)) search('"' + name + '"', *importer);
    }
  }
  summary().diagnostics.insert(summary().diagnostics.end(), listed.errors.begin(), listed.errors.end());
}

}  // namespace baker::source
