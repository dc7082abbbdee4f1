#pragma once

#include "Commandlets/Commandlet.h"
#include "CoreMinimal.h"

// Unreal wants this one last.
#include "ShaderBakerCommandlet.generated.h"

/// `-run=ShaderBaker.ShaderBaker [-Manifest=FILE] [-Check]` writes the manifest and, if asked, checks all
/// that is in it. It returns 1 when a shader fails or its defines cannot be trusted, and 2 when nothing could
/// be written or checked.
UCLASS()
class UShaderBakerCommandlet : public UCommandlet {
  GENERATED_BODY()

 public:
  int32 Main(const FString& Parameters) override;
};
