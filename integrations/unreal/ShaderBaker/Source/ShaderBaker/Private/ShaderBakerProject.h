// What the engine says of the project, in the words of the engine-free library.
#pragma once

#include "CoreMinimal.h"
#include "session.hpp"

DECLARE_LOG_CATEGORY_EXTERN(LogShaderBaker, Log, All);

namespace ShaderBaker {

inline std::string ToUtf8(const FString& Text) { return TCHAR_TO_UTF8(*Text); }
inline FString FromUtf8(const std::string& Text) { return UTF8_TO_TCHAR(Text.c_str()); }

baker::unreal::Paths ProjectPaths();
FString DefaultManifestFile();

/// Returns the number of shaders in it, or -1 if it cannot be written. `bOutHasErrors` is set if the defines
/// of a shader cannot be trusted.
int32 ExportManifest(const FString& File, bool* bOutHasErrors = nullptr);

/// With the daemon that it starts, which ends with it.
class FConnection {
 public:
  explicit FConnection(const FString& ManifestFile);
  ~FConnection();

  baker::unreal::Session& Session() { return *Current; }

 private:
  bool StartDaemon(const std::vector<std::string>& Arguments);
  void StopDaemon();

  FProcHandle Daemon;
  TUniquePtr<baker::unreal::Session> Current;
};

}  // namespace ShaderBaker
