// The sources that do not become our tokens: SPIR-V, and those that an external compiler preprocesses.
#pragma once

#include "compiler/source/file_set.hpp"
#include "compiler/source_text.hpp"

namespace baker::source {

class Translation;

/// A source that is ready for its front end, unless the summary has an error. It has no hashes yet.
struct Prepared {
  SourceSummary summary;
  SourceText text;
};

Prepared prepare_spirv(const SourceRequest& request, FileSet& files);

/// Gathers every file that the compiler could read, whichever way its conditions go. For dxc, `translation`
/// is our own reading of the source, which tells where its includes lead.
Prepared prepare_external(const SourceRequest& request, const CompileOptions& options, FileSet& files,
                          const Translation* translation = nullptr);

/// Names the options' compiler, and no files. It also goes into the summary, with a message if it is missing
/// or unidentified.
ExternalInput add_compiler(SourceSummary& summary, const SourceRequest& request,
                           const CompileOptions& options, FileSet& files);

}  // namespace baker::source
