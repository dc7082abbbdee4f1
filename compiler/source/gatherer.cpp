#include "compiler/source/gatherer.hpp"

#include <algorithm>

#include "compiler/frontend/copied_files.hpp"
#include "compiler/source/translation.hpp"

namespace baker::source {
namespace {

constexpr size_t max_files = 4096;

std::string_view unquoted(std::string_view header) { return header.substr(1, header.size() - 2); }

bool may_escape(std::string_view header) {
  return Path(unquoted(header)).is_absolute() || header.contains("..") || header.contains('\\');
}

bool is_behind_link(const SourceFile& file) { return Path(file.name).normal() != file.name; }

bool starts_import(const Token& token) {
  return token.is("import") || token.is("__import") || token.is("__include") || token.is("implementing");
}

}  // namespace

Prepared Gatherer::run() && {
  const SourceFile* main = note_use(files_.at(request_.path, request_.builtin_files));
  if (main == nullptr && summary().diagnostics.empty()) error(request_.path, 0, no_such_file);
  add_defines();
  copy_found_files();
  if (options_.compiler == Compiler::slangc && summary().diagnostics.empty() && may_have_missed_imports()) {
    add_what_slangc_lists();
    copy_found_files();
  }
  if (main != nullptr) prepared_.text.name = name_of_copy(main->name);
  for (const std::string& folder : request_.include_dirs) add_include_dir(folder);
  prepared_.text.external = std::move(input_);
  return std::move(prepared_);
}

void Gatherer::error(const std::string& file, uint32_t line, std::string message) {
  summary().diagnostics.push_back({.file = file, .line = line, .message = std::move(message)});
}

const SourceFile* Gatherer::note_use(const SourceFile& file) {
  const std::string& path = file.path;
  if (!seen_.insert(&file).second) return file.lexed ? &file : nullptr;
  if (file.unreadable) error(file.name, 0, file.unreadable->message);
  if (!file.lexed) {
    summary().missing.push_back(path);
    return nullptr;
  }
  summary().files.push_back({path, file.content});
  const auto twin = std::ranges::find(found_, file.name, &SourceFile::name);
  if (twin == found_.end()) {
    found_.push_back(&file);
  } else if ((*twin)->content != file.content) {
    error(file.name, 0, fmt::format("{} changed while it was being read", path));
  }
  if (found_.size() > max_files)
    error(file.name, 0, fmt::format("includes lead past the limit of {} files", max_files));
  return &file;
}

const SourceFile* Gatherer::search(std::string_view header, const SourceFile& includer) {
  const std::vector<std::string> candidates = include_candidates(header, includer, request_);
  const SourceFile* file = nullptr;
  size_t tried = 0;
  while (file == nullptr && tried < candidates.size())
    file = note_use(files_.included_at(candidates[tried++], header, request_.builtin_files));
  const bool is_relative = header.starts_with('"') && !Path(unquoted(header)).is_absolute();
  if (is_relative && (file == nullptr || tried > 1)) distant_headers_.emplace(header, file);
  return file;
}

bool Gatherer::is_whole_source_known() const { return translation_ != nullptr && !translation_->is_declined; }

void Gatherer::copy_found_files() {
  if (translation_ != nullptr) {
    for (const SourceFile* file : translation_->files_read) note_use(*file);
    for (const SourceFile* file : translation_->files_missing) note_use(*file);
  }
  while (copied_ < found_.size() && summary().diagnostics.empty()) {
    copy(*found_[copied_++]);
    if (copied_ == found_.size() && translation_ != nullptr && translation_->is_declined)
      search_beside_all_files();
  }
}

/// dxc also looks beside the files that have led to an includer. Without our preprocessor, those may be any.
void Gatherer::search_beside_all_files() {
  std::map<Path, const SourceFile*> one_in_each_folder;
  for (const SourceFile* file : found_) one_in_each_folder.emplace(file->folder, file);
  for (const auto& [header, chosen] : distant_headers_) {
    for (const auto& [folder, neighbour] : one_in_each_folder) {
      const std::string path = include_candidates(header, *neighbour, request_).front();
      const SourceFile* file = note_use(files_.included_at(path, header, {}));
      // Such a name has been rewritten, so dxc no longer has the choice.
      if (may_escape(header) && file != nullptr && chosen != nullptr && file->name != chosen->name)
        return error(request_.path, 0,
                     fmt::format("{} may be {} or {}; include it by a name without '..' or a backslash",
                                 header, file->name, chosen->name));
    }
  }
}

void Gatherer::copy(const SourceFile& file) {
  const LexedFile& lexed = *file.lexed;
  if (lexed.error) return error(file.name, lexed.error->line, lexed.error->message);
  SourceRewriter rewriter(lexed);
  for (const Segment& segment : lexed.segments) {
    const Tokens tokens = lexed.tokens_of(segment);
    if (segment.kind == LineKind::define && !tokens.empty()) macro_names_.insert(tokens[0].text());
    if (segment.kind == LineKind::include && !tokens.empty()) {
      follow_include(segment, file, rewriter);
    } else {
      const bool starts_with_own_name = segment.kind == LineKind::define && !tokens.empty();
      follow_tokens(tokens.subspan(starts_with_own_name ? 1 : 0), file, rewriter);
    }
  }
  if (rewriter.failed_line != 0)
    error(file.name, rewriter.failed_line, "write the included name on one line");
  summary().token_count += static_cast<uint32_t>(lexed.tokens.size());
  input_.files.push_back({name_of_copy(file.name), std::move(rewriter).finish()});
  if (options_.backend.debug) prepared_.text.originals.push_back({file.name, lexed.text});
}

void Gatherer::follow_include(const Segment& directive, const SourceFile& includer,
                              SourceRewriter& rewriter) {
  const Tokens tokens = includer.lexed->tokens_of(directive);
  const bool is_macro = tokens[0].kind != TokenKind::header_name;
  // What our preprocessor has found here, provided that it has read the whole source.
  std::vector<const Inclusion*> known;
  if (is_whole_source_known()) {
    for (const Inclusion& each : translation_->inclusions) {
      if (each.directive == &directive && each.includer->name == includer.name) known.push_back(&each);
    }
  }
  const auto has_first_file = [&](const Inclusion* each) {
    return each->file == known[0]->file ||
           (each->file && known[0]->file && each->file->name == known[0]->file->name);
  };
  const auto may_leave_folder = [](const Inclusion* each) { return may_escape(each->header); };
  if (!known.empty() && std::ranges::all_of(known, has_first_file)) {
    follow(is_macro ? tokens : tokens.first(1), known[0]->header, known[0]->file, includer, rewriter);
  } else if (!known.empty()) {
    if (std::ranges::any_of(known, may_leave_folder))
      error(includer.name, directive.line,
            "this #include leads to several files, so for dxc it cannot be absolute or have '..'");
  } else if (!is_macro) {
    follow(tokens.first(1), tokens[0].text(), search(tokens[0].text(), includer), includer, rewriter);
  } else if (options_.compiler == Compiler::slangc) {
    has_unknown_import_ = true;
  } else {
    std::string reason = "a macro, which baker cannot follow here";
    if (translation_ != nullptr && translation_->is_declined) {
      const Diagnostic& cause = translation_->context.diagnostics.back();
      reason += fmt::format(", since line {} of {} needs the preprocessor of dxc", cause.line,
                            Path(cause.file).filename());
    }
    rewriter.replace(tokens, name_for_missing('(' + reason + ')'));
  }
}

/// `tokens` spell `header`, or expand to it.
void Gatherer::follow(Tokens tokens, std::string_view header, const SourceFile* file,
                      const SourceFile& includer, SourceRewriter& rewriter) {
  const bool is_plain = !may_escape(header) && (file == nullptr || !is_behind_link(includer));
  // glslangValidator searches no folder for a name in angle brackets.
  if (is_plain && (file == nullptr || header.starts_with('"'))) return;
  rewriter.replace(
      tokens, file == nullptr ? name_for_missing(unquoted(header)) : way_between(includer.name, file->name));
}

void Gatherer::follow_tokens(Tokens tokens, const SourceFile& file, SourceRewriter& rewriter) {
  for (size_t at = 0; at < tokens.size(); ++at) {
    const Tokens rest = tokens.subspan(at + 1);
    if (options_.compiler == Compiler::slangc && starts_import(tokens[at])) {
      has_unknown_import_ |= rest.empty();
      if (!rest.empty()) follow_import(rest, file, rewriter);
    }
    if (tokens[at].is("__has_include") && rest.size() > 1 && rest[0].is('('))
      follow_test(rest.subspan(1), file, rewriter);
  }
}

/// Of a `__has_include`. A file that was not copied would count as absent, with no error.
void Gatherer::follow_test(Tokens operand, const SourceFile& file, SourceRewriter& rewriter) {
  if (operand[0].kind == TokenKind::string)
    return follow(operand.first(1), operand[0].text(), search(operand[0].text(), file), file, rewriter);
  std::string angled;
  for (size_t at = 0; operand[0].is('<') && at < operand.size() && !angled.ends_with('>'); ++at)
    angled += operand[at].text();
  const auto is_lost = [](const Inclusion& each) {
    return each.directive == nullptr && may_escape(each.header);
  };
  if (angled.ends_with('>')) {
    search(angled, file);
  } else if (!is_whole_source_known() || std::ranges::any_of(translation_->inclusions, is_lost)) {
    error(file.name, operand[0].line,
          "baker cannot follow a macro in __has_include here; write the file's name");
  }
}

/// The files of a folder such as "link/../lib" keep that spelling, and so must the folder.
void Gatherer::add_include_dir(const Path& folder) {
  const auto is_inside = [&](const SourceFile* file) {
    return is_behind_link(*file) && file->name.starts_with(folder.string());
  };
  if (std::ranges::any_of(found_, is_inside)) input_.include_dirs.push_back(name_of_copy(folder.string()));
  input_.include_dirs.push_back(name_of_copy(folder.normal().string()));
}

void Gatherer::add_defines() {
  for (uint32_t at = 0; at < request_.defines.size(); ++at) {
    const auto& [name, value] = request_.defines[at];
    if (value) input_.defines.push_back(name + '=' + *value);
    macro_names_.insert(name);
    summary().macros.push_back({.define = at, .value_read = true});  // We cannot see which macros it uses.
  }
}

}  // namespace baker::source
