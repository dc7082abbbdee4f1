#include "compiler/source/preprocessor.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include "compiler/compiler_args.hpp"
#include "compiler/option_table.hpp"
#include "compiler/source/annotate.hpp"
#include "compiler/source/output.hpp"
#include "compiler/source/prepared.hpp"
#include "compiler/source/prune.hpp"
#include "compiler/source/prune_hlsl.hpp"
#include "compiler/source/translation.hpp"
#include "support/serialize.hpp"

namespace baker {
namespace {

using source::Question;
using source::SourceFile;
using source::Translation;

struct FinishedRun {
  SourceSummary summary;
  std::vector<source::TokenRange> pruned;  ///< So that making the text need not find them again.
};

/// Earlier runs, as a decision tree. A run is deterministic, so its next question about the request's macros
/// depends only on the answers so far. A node's key is the hash of those answers.
class RunCache {
 public:
  std::shared_ptr<const FinishedRun> find(const SourceRequest& request, const CompileOptions& options) {
    Hash key = root_key(request, options);
    const std::scoped_lock lock(mutex_);
    for (auto node = nodes_.find(key); node != nodes_.end(); node = nodes_.find(key)) {
      if (node->second.run) return node->second.run;
      key = next_key(key, node->second.question, request);
    }
    return nullptr;
  }

  /// Returns the run that is kept, which is another thread's if that came first.
  std::shared_ptr<const FinishedRun> add(const SourceRequest& request, const CompileOptions& options,
                                         std::span<const Question> questions, FinishedRun run) {
    Hash key = root_key(request, options);
    const std::scoped_lock lock(mutex_);
    for (const Question& question : questions) {
      nodes_.try_emplace(key, Node{question});
      key = next_key(key, question, request);
    }
    std::shared_ptr<const FinishedRun>& kept = nodes_[key].run;
    if (!kept) kept = std::make_shared<const FinishedRun>(std::move(run));
    return kept;
  }

 private:
  struct Node {
    Question question;
    std::shared_ptr<const FinishedRun> run;  ///< Set in a leaf.
  };

  static Hash root_key(SourceRequest request, const CompileOptions& options) {
    // Full debug information lists every macro, whether or not the source asks about it.
    if (!options.front.full_debug) {
      for (MacroDefinition& define : request.defines) define.value.reset();
    }
    return hash_bytes(serialize(request, options));
  }

  static Hash next_key(const Hash& key, const Question& question, const SourceRequest& request) {
    const std::optional<std::string>& value = request.defines[question.define].value;
    return hash_bytes(question.needs_value ? serialize(key, value) : serialize(key, value.has_value()));
  }

  std::mutex mutex_;
  std::unordered_map<Hash, Node> nodes_;
};

/// Holds each run's tokens, by its positional hash, until a job takes them. A run that does not fit is made
/// again.
class KeptStreams {
 public:
  void offer(const Hash& key, TokenStream stream) {
    const size_t size = bytes_in(stream);
    const std::scoped_lock lock(mutex_);
    if (bytes_ + size <= max_bytes && streams_.try_emplace(key, std::move(stream)).second) bytes_ += size;
  }

  std::optional<TokenStream> take(const Hash& key) {
    const std::scoped_lock lock(mutex_);
    auto kept = streams_.extract(key);
    if (!kept) return std::nullopt;
    bytes_ -= bytes_in(kept.mapped());
    return std::move(kept.mapped());
  }

 private:
  static constexpr size_t max_bytes = size_t{32} << 20;

  static size_t bytes_in(const TokenStream& stream) {
    size_t bytes = std::span(stream.tokens).size_bytes() + std::span(stream.lines).size_bytes();
    for (const std::string& spelling : stream.spellings) bytes += sizeof spelling + spelling.size();
    return bytes;
  }

  std::mutex mutex_;
  std::unordered_map<Hash, TokenStream> streams_;
  size_t bytes_ = 0;
};

/// Returns what it has erased.
std::vector<source::TokenRange> prune_if_allowed(Translation& translation, const SourceRequest& request,
                                                 const CompileOptions& options) {
  if (!request.prune || options.backend.debug || options.warnings == Warnings::as_errors) return {};
  std::vector<source::TokenRange> dead;
  if (options.language == Language::glsl) dead = source::find_dead_functions(translation.tokens);
  if (translation.context.is_dxc && !is_in_library(options.stage))
    dead = source::find_dead_hlsl_functions(translation.tokens, options.entry);
  source::erase_ranges(translation.tokens, dead);
  return dead;
}

std::vector<OriginalFile> originals_of(const Translation& translation) {
  std::vector<OriginalFile> originals;
  for (const SourceFile* file : translation.files_read) {
    std::string name = source::quotable_name(file->name);
    if (std::ranges::find(originals, name, &OriginalFile::name) != originals.end()) continue;
    originals.push_back({std::move(name), file->lexed->text});
  }
  return originals;
}

/// The macros that the debug information lists, each with its last definition.
std::vector<std::string> macros_of(const SourceRequest& request) {
  std::vector<std::string> macros;
  for (const auto& [name, value] : request.defines) {
    std::erase_if(macros, [&](const std::string& each) { return each.starts_with(name + '='); });
    if (value) macros.push_back(name + '=' + *value);
  }
  return macros;
}

FinishedRun finish(Translation& translation, const SourceRequest& request, const CompileOptions& options,
                   source::FileSet& files, KeptStreams& kept) {
  std::vector<source::TokenRange> pruned = prune_if_allowed(translation, request, options);
  SourceSummary summary{.diagnostics = std::move(translation.context.diagnostics),
                        .pruned = !pruned.empty(),
                        .declared_stage = translation.declared_stage,
                        .macros = translation.macros.uses()};
  apply_warning_policy(options.warnings, summary.diagnostics);
  for (const SourceFile* file : translation.files_read) summary.files.push_back({file->path, file->content});
  for (const SourceFile* file : translation.files_missing) summary.missing.push_back(file->path);
  summary.token_count = static_cast<uint32_t>(translation.tokens.size());
  TokenStream stream = source::to_stream(translation.tokens, translation.context);
  summary.token_hash = source::hash_spellings(stream);
  if (options.is_external()) {
    summary.is_tokens_for_dxc = true;
    summary.token_hash =
        hash_bytes(serialize(summary.token_hash, source::add_compiler(summary, request, options, files)));
  }
  summary.positional_hash =
      hash_bytes(serialize(summary.token_hash, source::hash_places(stream, translation.context),
                           options.backend.debug ? originals_of(translation) : std::vector<OriginalFile>{}));
  if (options.front.full_debug)
    summary.positional_hash = hash_bytes(serialize(summary.positional_hash, macros_of(request)));
  if (options.backend.debug) {
    summary.token_hash = summary.positional_hash;
  } else {
    kept.offer(summary.positional_hash, std::move(stream));
  }
  return {std::move(summary), std::move(pruned)};
}

/// A source goes through our own preprocessor or else is prepared for its compiler's. One of the two is set.
struct Reading {
  std::unique_ptr<Translation> translation;
  std::optional<source::Prepared> prepared;
};

Reading read(const SourceRequest& request, const CompileOptions& options, source::FileSet& files,
             source::PredefinedMacros& predefined, source::Provenance* provenance = nullptr) {
  if (std::string conflict = conflict_in(options); !conflict.empty())
    return {.prepared =
                source::Prepared{{.diagnostics = {{.file = request.path, .message = std::move(conflict)}}}}};
  if (is_spirv(options.language)) return {.prepared = source::prepare_spirv(request, files)};
  const auto left_to_compiler = [&](const Translation* translation) {
    source::Prepared prepared = source::prepare_external(request, options, files, translation);
    if (options.backend.debug) prepared.text.macros = macros_of(request);
    return Reading{.prepared = std::move(prepared)};
  };
  if (options.is_external() && options.compiler != Compiler::dxc) return left_to_compiler(nullptr);
  auto translation = std::make_unique<Translation>(request, options, files, predefined, provenance);
  const bool is_left_to_dxc =
      options.is_external() &&
      (translation->is_declined || request.leaves_preprocessing_to_dxc || needs_source_files(options));
  if (is_left_to_dxc) return left_to_compiler(translation.get());
  return {std::move(translation)};
}

}  // namespace

struct Preprocessor::Shared {
  Shared(FileProvider& provider, MacroProber prober) : files(provider), predefined(std::move(prober)) {}

  source::FileSet files;
  source::PredefinedMacros predefined;
  RunCache runs;
  KeptStreams streams;

  /// Permutations that share a run share its annotations, which are keyed by the hash of the diagnostics.
  std::map<std::pair<const SourceSummary*, Hash>, std::vector<AnnotatedDiagnostic>> annotations;
  std::mutex annotations_mutex;
};

Preprocessor::Preprocessor(FileProvider& files, MacroProber prober)
    : shared_(std::make_unique<Shared>(files, std::move(prober))) {}

Preprocessor::~Preprocessor() = default;

std::shared_ptr<const SourceSummary> Preprocessor::summarize(const SourceRequest& request,
                                                             const CompileOptions& options) {
  if (const auto known = shared_->runs.find(request, options)) return {known, &known->summary};
  auto [translation, prepared] = read(request, options, shared_->files, shared_->predefined);
  if (prepared) {
    prepared->summary.token_hash = prepared->summary.positional_hash = hash_bytes(serialize(prepared->text));
    return std::make_shared<const SourceSummary>(std::move(prepared->summary));
  }
  const auto run =
      shared_->runs.add(request, options, translation->macros.questions(),
                        finish(*translation, request, options, shared_->files, shared_->streams));
  return {run, &run->summary};
}

SourceText Preprocessor::text(const SourceRequest& request, const CompileOptions& options) {
  const auto source_with = [&](TokenStream tokens) {
    SourceText text{.name = tokens.files[0], .tokens = std::move(tokens)};
    if (options.is_external()) text.external = input_for(*shared_->files.external_compiler(options.compiler));
    return text;
  };
  const auto known = shared_->runs.find(request, options);
  if (auto kept = known ? shared_->streams.take(known->summary.positional_hash) : std::nullopt)
    return source_with(std::move(*kept));
  auto [translation, prepared] = read(request, options, shared_->files, shared_->predefined);
  if (prepared) return std::move(prepared->text);
  // The tokens are those of the earlier run, unless asking glslang for a macro failed in one of the two.
  if (known && !has_errors(known->summary.diagnostics) && !has_errors(translation->context.diagnostics)) {
    source::erase_ranges(translation->tokens, known->pruned);
  } else {
    prune_if_allowed(*translation, request, options);
  }
  SourceText text = source_with(source::to_stream(translation->tokens, translation->context));
  if (options.backend.debug) text.originals = originals_of(*translation);
  if (options.front.full_debug) text.macros = macros_of(request);
  return text;
}

std::vector<AnnotatedDiagnostic> Preprocessor::annotate(const SourceRequest& request,
                                                        const CompileOptions& options,
                                                        const std::vector<Diagnostic>& diagnostics,
                                                        const std::vector<glsl::SourceError>& native_errors) {
  const auto run = shared_->runs.find(request, options);
  const std::pair key(run ? &run->summary : nullptr, hash_bytes(serialize(diagnostics, native_errors)));
  std::unique_lock lock(shared_->annotations_mutex);
  if (const auto known = shared_->annotations.find(key); known != shared_->annotations.end())
    return known->second;
  lock.unlock();
  source::Provenance provenance;
  const auto [translation, prepared] =
      read(request, options, shared_->files, shared_->predefined, &provenance);
  if (prepared) {
    std::vector<const SourceFile*> files;
    for (const FileRead& each : prepared->summary.files)
      files.push_back(&shared_->files.at(each.path, request.builtin_files));
    return source::quote_lines(files, diagnostics);
  }
  prune_if_allowed(*translation, request, options);
  std::vector<AnnotatedDiagnostic> annotated = source::annotate(*translation, diagnostics, native_errors);
  if (!run) return annotated;
  lock.lock();
  return shared_->annotations[key] = std::move(annotated);
}

}  // namespace baker
