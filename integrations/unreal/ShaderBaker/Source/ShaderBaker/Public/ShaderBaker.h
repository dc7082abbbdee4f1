#pragma once

#include "CoreMinimal.h"

namespace ShaderBaker {

/// The daemon's binary of a shader in the exported manifest, for the files as they are now. It blocks for up
/// to `Timeout`. Any thread may call it while the module is loaded.
SHADERBAKER_API bool FetchBinary(const FString& Shader, const TMap<FString, FString>& Axes,
                                 TArray<uint32>& OutCode, FString& OutError,
                                 FTimespan Timeout = FTimespan::FromSeconds(10));

}  // namespace ShaderBaker
