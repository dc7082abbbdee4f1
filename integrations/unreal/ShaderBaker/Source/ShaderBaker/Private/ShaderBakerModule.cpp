// Carries saves to the session, and its verdicts to the Message Log.
#include "Containers/Ticker.h"
#include "DirectoryWatcherModule.h"
#include "Engine/Engine.h"
#include "IDirectoryWatcher.h"
#include "ISourceCodeAccessModule.h"
#include "ISourceCodeAccessor.h"
#include "Logging/MessageLog.h"
#include "Logging/TokenizedMessage.h"
#include "MessageLogModule.h"
#include "Misc/Paths.h"
#include "Modules/ModuleManager.h"
#include "ShaderBaker.h"
#include "ShaderBakerProject.h"
#include "ShaderBakerSettings.h"

namespace ShaderBaker {
namespace {

const TCHAR* const LogName = TEXT("ShaderBaker");
TUniquePtr<FConnection> Connection;

void Show(FMessageLog& Log, const baker::unreal::Message& Message) {
  constexpr EMessageSeverity::Type Severities[] = {EMessageSeverity::Error, EMessageSeverity::Warning,
                                                   EMessageSeverity::Info};
  const TSharedRef<FTokenizedMessage> Line = Log.Message(Severities[int32(Message.level)]);
  if (!Message.file.empty()) {
    const FString File = FromUtf8(Message.file);
    const int32 Number = int32(Message.line);
    const FOnActionTokenExecuted Open = FOnActionTokenExecuted::CreateLambda([File, Number] {
      FModuleManager::LoadModuleChecked<ISourceCodeAccessModule>("SourceCodeAccess")
          .GetAccessor()
          .OpenFileAtLine(File, Number);
    });
    Line->AddToken(FActionToken::Create(FText::FromString(FString::Printf(TEXT("%s:%d"), *File, Number)),
                                        FText::FromString(TEXT("Open the file")), Open));
  }
  Line->AddToken(FTextToken::Create(FText::FromString(FromUtf8(Message.text))));
}

bool Tick(float) {
  const std::optional<baker::unreal::Verdict> Verdict = Connection->Session().tick(FPlatformTime::Seconds());
  if (!Verdict) return true;
  const FText Summary = FText::FromString(FromUtf8(Verdict->summary));
  FMessageLog Log(LogName);
  Log.NewPage(Summary);
  for (const baker::unreal::Message& Message : Verdict->messages) Show(Log, Message);
  Log.Info(Summary);
  if (Verdict->outcome == baker::unreal::Outcome::failed) Log.Notify(Summary, EMessageSeverity::Info);
  if (Verdict->reloads && GetDefault<UShaderBakerSettings>()->bReloadAfterCleanSave)
    GEngine->Exec(nullptr, TEXT("recompileshaders changed"));
  return true;
}

void NoteChanges(const TArray<FFileChangeData>& Changes) {
  for (const FFileChangeData& Change : Changes)
    Connection->Session().note_save(ToUtf8(FPaths::ConvertRelativePathToFull(Change.Filename)),
                                    FPlatformTime::Seconds());
}

}  // namespace

bool FetchBinary(const FString& Shader, const TMap<FString, FString>& Axes, TArray<uint32>& OutCode,
                 FString& OutError, FTimespan Timeout) {
  if (!Connection) {
    OutError =
        TEXT("Shader Baker is not running: the project has no global shaders, or this is a commandlet");
    return false;
  }
  std::vector<std::string> Words;
  for (const TPair<FString, FString>& Axis : Axes)
    Words.insert(Words.end(), {ToUtf8(Axis.Key), ToUtf8(Axis.Value)});
  std::vector<BakerAxis> Values;
  for (size_t At = 0; At < Words.size(); At += 2)
    Values.push_back({Words[At].c_str(), Words[At + 1].c_str()});
  const std::string Name = ToUtf8(Shader);
  const auto Fetched = Connection->Session().client().fetch({Name.c_str(), Values.data(), Values.size()},
                                                            uint32(Timeout.GetTotalMilliseconds()));
  if (Fetched) {
    OutCode = TArray<uint32>(Fetched.value->code, int32(Fetched.value->code_size / sizeof(uint32)));
  } else {
    OutError = FromUtf8(Fetched.error->message);
  }
  return bool(Fetched);
}

class FModule : public IModuleInterface {
 public:
  void StartupModule() override {
    if (IsRunningCommandlet() || ExportManifest(DefaultManifestFile()) <= 0) return;
    FModuleManager::LoadModuleChecked<FMessageLogModule>("MessageLog")
        .RegisterLogListing(LogName, FText::FromString(TEXT("Shader Baker")));
    Connection = MakeUnique<FConnection>(DefaultManifestFile());
    Connection->Session().ask_for_check();
    Ticker = FTSTicker::GetCoreTicker().AddTicker(FTickerDelegate::CreateStatic(&Tick));
    IDirectoryWatcher* Watcher =
        FModuleManager::LoadModuleChecked<FDirectoryWatcherModule>("DirectoryWatcher").Get();
    if (Watcher == nullptr) return;
    const baker::unreal::Paths Paths = ProjectPaths();
    for (const baker::unreal::Mapping& Each : Paths.shader_folders()) {
      FDelegateHandle Handle;
      if (Watcher->RegisterDirectoryChangedCallback_Handle(
              FromUtf8(Each.to), IDirectoryWatcher::FDirectoryChanged::CreateStatic(&NoteChanges), Handle))
        Watches.Emplace(FromUtf8(Each.to), Handle);
    }
  }

  void ShutdownModule() override {
    if (!Connection) return;
    FTSTicker::GetCoreTicker().RemoveTicker(Ticker);
    if (FDirectoryWatcherModule* Module =
            FModuleManager::GetModulePtr<FDirectoryWatcherModule>("DirectoryWatcher")) {
      for (const TPair<FString, FDelegateHandle>& Watch : Watches)
        Module->Get()->UnregisterDirectoryChangedCallback_Handle(Watch.Key, Watch.Value);
    }
    if (FMessageLogModule* Module = FModuleManager::GetModulePtr<FMessageLogModule>("MessageLog"))
      Module->UnregisterLogListing(LogName);
    Connection.Reset();
  }

 private:
  FTSTicker::FDelegateHandle Ticker;
  TArray<TPair<FString, FDelegateHandle>> Watches;
};

}  // namespace ShaderBaker

IMPLEMENT_MODULE(ShaderBaker::FModule, ShaderBaker)
