#include "ShaderBakerProject.h"

#include "GlobalShader.h"
#include "HAL/FileManager.h"
#include "HAL/PlatformProcess.h"
#include "Misc/FileHelper.h"
#include "Misc/Paths.h"
#include "RHI.h"
#include "ShaderBakerSettings.h"
#include "ShaderBakerShaderTypes.h"
#include "ShaderCompilerCore.h"
#include "ShaderCore.h"
#include "manifest.hpp"

DEFINE_LOG_CATEGORY(LogShaderBaker);

namespace ShaderBaker {
namespace {

bool IsInEngine(const FString& Folder) {
  return FPaths::IsUnderDirectory(Folder, FPaths::ConvertRelativePathToFull(FPaths::EngineDir()));
}

baker::unreal::EngineHeaders FindEngineHeaders() {
  baker::unreal::EngineHeaders Engine;
  if (!GetDefault<UShaderBakerSettings>()->bUseEngineHeaders) return Engine;
  Engine.saved_folder = ToUtf8(FPaths::ConvertRelativePathToFull(FPaths::ProjectSavedDir()));
  for (const TPair<FString, FString>& Each : AllShaderSourceDirectoryMappings()) {
    const FString Folder = FPaths::ConvertRelativePathToFull(Each.Value);
    if (IsInEngine(Folder) && FPaths::DirectoryExists(Folder))
      Engine.folders.push_back({ToUtf8(Each.Key), ToUtf8(Folder)});
  }
  // The engine puts the platform's name into these paths before it looks them up.
  for (const TCHAR* Root : {TEXT("/ShaderAutogen"), TEXT("/Platform/Public"), TEXT("/Platform/Private")}) {
    FString Sample = FString(Root) / TEXT("Sample.ush");
    if (!ReplaceVirtualFilePathForShaderPlatform(Sample, GMaxRHIShaderPlatform) &&
        !ReplaceVirtualFilePathForShaderAutogen(Sample, GMaxRHIShaderPlatform))
      continue;
    TArray<FShaderCompilerError> Errors;
    const FString Folder = FPaths::GetPath(GetShaderSourceFilePath(Sample, &Errors));
    if (!Folder.IsEmpty() && FPaths::DirectoryExists(Folder))
      Engine.folders.push_back({ToUtf8(Root), ToUtf8(FPaths::ConvertRelativePathToFull(Folder))});
  }
  return Engine;
}

bool Write(const FString& File, const std::string& Text) {
  if (FFileHelper::SaveStringToFile(FromUtf8(Text), *File,
                                    FFileHelper::EEncodingOptions::ForceUTF8WithoutBOM))
    return true;
  UE_LOG(LogShaderBaker, Warning, TEXT("Cannot write %s"), *File);
  return false;
}

/// A bare name is looked for in the plugin's Binaries folder, and then on PATH. Empty if there is no such
/// file.
FString FindProgram(const FString& Program) {
  if (Program.IsEmpty() || !FPaths::GetPath(Program).IsEmpty())
    return FPaths::FileExists(Program) ? Program : FString();
  TArray<FString> Folders;
  FPlatformMisc::GetEnvironmentVariable(TEXT("PATH"))
      .ParseIntoArray(Folders, FPlatformMisc::GetPathVarDelimiter());
  Folders.Insert(FPaths::ProjectPluginsDir() / TEXT("ShaderBaker/Binaries"), 0);
  const FString File = PLATFORM_WINDOWS && !Program.EndsWith(TEXT(".exe")) ? Program + TEXT(".exe") : Program;
  for (const FString& Folder : Folders) {
    const FString Place = FPaths::ConvertRelativePathToFull(Folder / File);
    if (FPaths::FileExists(Place)) return Place;
  }
  return FString();
}

}  // namespace

baker::unreal::Paths ProjectPaths() {
  std::vector<baker::unreal::Mapping> Shaders;
  std::vector<baker::unreal::Mapping> Machines;
  for (const TPair<FString, FString>& Each : AllShaderSourceDirectoryMappings()) {
    const FString Folder = FPaths::ConvertRelativePathToFull(Each.Value);
    if (!IsInEngine(Folder)) Shaders.push_back({ToUtf8(Each.Key), ToUtf8(Folder)});
  }
  for (const TPair<FString, FString>& Each : GetDefault<UShaderBakerSettings>()->DaemonFolders)
    Machines.push_back({ToUtf8(Each.Key), ToUtf8(Each.Value)});
  const bool bIsLocal = GetDefault<UShaderBakerSettings>()->Url.IsEmpty();
  return {Shaders, Machines,
          bIsLocal ? baker::unreal::Drives::as_in_editor : baker::unreal::Drives::as_in_wsl};
}

FString DefaultManifestFile() {
  return FPaths::ConvertRelativePathToFull(FPaths::ProjectSavedDir() / TEXT("ShaderBaker/baker.yaml"));
}

int32 ExportManifest(const FString& File, bool* bOutHasErrors) {
  const baker::unreal::Paths Paths = ProjectPaths();
  const baker::unreal::EngineHeaders Engine = FindEngineHeaders();
  const std::string Folder = ToUtf8(FPaths::GetPath(File));
  const baker::unreal::Manifest Manifest =
      baker::unreal::make_manifest(Paths, Folder, DescribeShaderTypes(Paths), Engine);
  for (const std::string& Sentence : Manifest.left_out)
    UE_LOG(LogShaderBaker, Warning, TEXT("%s"), *FromUtf8(Sentence));
  for (const std::string& Sentence : Manifest.errors)
    UE_LOG(LogShaderBaker, Error, TEXT("%s"), *FromUtf8(Sentence));
  if (bOutHasErrors != nullptr) *bOutHasErrors = !Manifest.errors.empty();
  // Only the default manifest's export clears the folder, so that another export leaves a running editor
  // alone.
  if (Engine.apply_to(Folder) && File == DefaultManifestFile())
    IFileManager::Get().DeleteDirectory(*FromUtf8(Engine.saved_folder + baker::unreal::generated_folder),
                                        false, true);
  for (const auto& [Path, Text] : Manifest.files) {
    if (!Write(FromUtf8(Path), Text)) return -1;
  }
  if (!Write(File, Manifest.text)) return -1;
  UE_LOG(LogShaderBaker, Display, TEXT("%s has %d permutations of %d shaders"), *File,
         int32(Manifest.permutations), int32(Manifest.shaders));
  return int32(Manifest.shaders);
}

FConnection::FConnection(const FString& ManifestFile) {
  baker::unreal::SessionOptions Options;
  Options.manifest = ToUtf8(ManifestFile);
  Options.url = ToUtf8(GetDefault<UShaderBakerSettings>()->Url);
  Options.start_daemon = [this](const std::vector<std::string>& Arguments) { return StartDaemon(Arguments); };
  Options.is_daemon_running = [this] { return Daemon.IsValid() && FPlatformProcess::IsProcRunning(Daemon); };
  Current = MakeUnique<baker::unreal::Session>(ProjectPaths(), Options);
}

FConnection::~FConnection() {
  Current.Reset();
  StopDaemon();
}

bool FConnection::StartDaemon(const std::vector<std::string>& Arguments) {
  const FString Program = FindProgram(GetDefault<UShaderBakerSettings>()->Program);
  if (Program.IsEmpty()) return false;
  FString Line;
  for (const std::string& Argument : Arguments) {
    if (Argument.find('"') != std::string::npos) return false;  // The engine has no way to quote one.
    Line += FString::Printf(TEXT("\"%s\" "), *FromUtf8(Argument));
  }
  StopDaemon();
  Daemon = FPlatformProcess::CreateProc(*Program, *Line, false, true, true, nullptr, 0, nullptr, nullptr);
  return Daemon.IsValid();
}

void FConnection::StopDaemon() {
  if (!Daemon.IsValid()) return;
  FPlatformProcess::TerminateProc(Daemon);
  FPlatformProcess::CloseProc(Daemon);
}

}  // namespace ShaderBaker
