#pragma once

#include "CoreMinimal.h"
#include "Engine/DeveloperSettings.h"

// Unreal wants this one last.
#include "ShaderBakerSettings.generated.h"

/// In Project Settings, and kept for each user, since it names programs and machines.
UCLASS(Config = EditorPerProjectUserSettings, meta = (DisplayName = "Shader Baker"))
class UShaderBakerSettings : public UDeveloperSettings {
  GENERATED_BODY()

 public:
  FName GetContainerName() const override { return TEXT("Project"); }
  FName GetCategoryName() const override { return TEXT("Plugins"); }

  /** Run `recompileshaders changed` after a clean save. */
  UPROPERTY(Config, EditAnywhere, Category = "Shader Baker")
  bool bReloadAfterCleanSave = true;

  /** Check shaders that include the engine's headers, such as Common.ush. It needs dxc. */
  UPROPERTY(Config, EditAnywhere, Category = "Shader Baker", meta = (ConfigRestartRequired = true))
  bool bUseEngineHeaders = true;

  /** Shader types whose permutations differ in no define that their source mentions. Any other such type
   * fails, since the export may have lost its defines. */
  UPROPERTY(Config, EditAnywhere, Category = "Shader Baker", meta = (ConfigRestartRequired = true))
  TArray<FString> TypesWithEqualDefines;

  /** The program to start when no daemon runs: a path, or a name on PATH. Empty for none. */
  UPROPERTY(Config, EditAnywhere, Category = "Daemon", meta = (ConfigRestartRequired = true))
  FString Program = TEXT("baker");

  /** A daemon in WSL or on another machine, as http://127.0.0.1:7878. Its token comes from BAKER_TOKEN. */
  UPROPERTY(Config, EditAnywhere, Category = "Daemon", meta = (ConfigRestartRequired = true))
  FString Url;

  /** From folders of this machine to the daemon's names for them. With a Url, other drives are taken to be
   * under /mnt. */
  UPROPERTY(Config, EditAnywhere, Category = "Daemon", meta = (ConfigRestartRequired = true))
  TMap<FString, FString> DaemonFolders;
};
