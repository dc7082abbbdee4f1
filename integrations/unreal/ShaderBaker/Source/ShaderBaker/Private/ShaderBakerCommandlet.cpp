#include "ShaderBakerCommandlet.h"

#include "Misc/Parse.h"
#include "Misc/Paths.h"
#include "ShaderBakerProject.h"

int32 UShaderBakerCommandlet::Main(const FString& Parameters) {
  using namespace ShaderBaker;
  FString File = DefaultManifestFile();
  FParse::Value(*Parameters, TEXT("Manifest="), File);
  File = FPaths::ConvertRelativePathToFull(FPaths::ConvertRelativePathToFull(FPaths::ProjectDir()), File);
  bool bHasErrors = false;
  if (ExportManifest(File, &bHasErrors) < 0) return 2;
  if (!FParse::Param(*Parameters, TEXT("Check"))) return bHasErrors ? 1 : 0;

  const baker::unreal::Verdict Verdict = FConnection(File).Session().wait();
  for (const baker::unreal::Message& Message : Verdict.messages) {
    const FString Line = FString::Printf(TEXT("%s(%d): %s"), *FromUtf8(Message.file), int32(Message.line),
                                         *FromUtf8(Message.text));
    if (Message.level == baker::unreal::Level::error) {
      UE_LOG(LogShaderBaker, Error, TEXT("%s"), *Line);
    } else {
      UE_LOG(LogShaderBaker, Display, TEXT("%s"), *Line);
    }
  }
  UE_LOG(LogShaderBaker, Display, TEXT("%s"), *FromUtf8(Verdict.summary));
  return int32(Verdict.outcome);
}
