#include "ShaderBakerShaderTypes.h"

#include "GlobalShader.h"
#include "Interfaces/IShaderFormat.h"
#include "Interfaces/ITargetPlatformManagerModule.h"
#include "RHI.h"
#include "ShaderBakerProject.h"
#include "ShaderBakerSettings.h"
#include "ShaderCompiler.h"
#include "ShaderCompilerCore.h"
#include "ShaderCore.h"
#include "ShaderParameterMetadata.h"
#include "ShaderPreprocessTypes.h"
#include "define_probe.hpp"
#include "uniform_buffers.hpp"

namespace ShaderBaker {
namespace {

constexpr EShaderPermutationFlags PermutationFlags = EShaderPermutationFlags::HasEditorOnlyData;

const char* StageOf(EShaderFrequency Frequency) {
  switch (Frequency) {
    case SF_Vertex: return "vert";
    case SF_Geometry: return "geom";
    case SF_Pixel: return "frag";
    case SF_Compute: return "comp";
    case SF_Amplification: return "task";
    case SF_Mesh: return "mesh";
    default: return "";
  }
}

void AddMembers(const FShaderParametersMetadata& Struct, std::vector<baker::unreal::UniformMember>& Members) {
  for (const FShaderParametersMetadata::FMember& Member : Struct.GetMembers()) {
    baker::unreal::UniformMember Added{ToUtf8(Member.GetName()), "", false, Member.GetNumElements()};
    const EUniformBufferBaseType Base = Member.GetBaseType();
    if (Base == UBMT_INCLUDED_STRUCT) {
      AddMembers(*Member.GetStructMetadata(), Members);
      continue;
    }
    if (Base == UBMT_NESTED_STRUCT) {
      AddMembers(*Member.GetStructMetadata(), Added.members);
    } else if (Base == UBMT_INT32 || Base == UBMT_UINT32 || Base == UBMT_FLOAT32) {
      FString Type;
      Member.GenerateShaderParameterType(Type, false);
      Added.type = ToUtf8(Type);
    } else if (Member.GetStructMetadata() == nullptr && Member.GetShaderType() != nullptr) {
      Added.type = ToUtf8(Member.GetShaderType());
      Added.is_resource = true;
    }
    Members.push_back(std::move(Added));  // One with no type and no members declares nothing.
  }
}

std::vector<baker::unreal::UniformBuffer> DescribeUniformBuffers() {
  std::vector<baker::unreal::UniformBuffer> Buffers;
  for (TLinkedList<FShaderParametersMetadata*>::TIterator It(FShaderParametersMetadata::GetStructList()); It;
       It.Next()) {
    if (It->GetShaderVariableName() == nullptr) continue;
    Buffers.push_back({ToUtf8(It->GetShaderVariableName()), {}});
    AddMembers(**It, Buffers.back().members);
  }
  return Buffers;
}

/// The text of the shader's file and of all files that it may include.
std::vector<std::string> LoadSources(const FGlobalShaderType& Type) {
  TArray<FString> Files;
  GetShaderIncludes(Type.GetShaderFilename(), Type.GetShaderFilename(), Files, GMaxRHIShaderPlatform);
  Files.AddUnique(Type.GetShaderFilename());
  std::vector<std::string> Sources;
  for (const FString& File : Files) {
    FString Text;
    TArray<FShaderCompilerError> Errors;
    if (LoadShaderSourceFile(*File, GMaxRHIShaderPlatform, &Text, &Errors)) Sources.push_back(ToUtf8(Text));
  }
  return Sources;
}

/// Fills the input as the engine does for a compile job, with the platform's macros and flags.
void SetUpInput(const FGlobalShaderType& Type, int32 Id, FShaderCompilerInput& Input) {
  Type.SetupCompileEnvironment(GMaxRHIShaderPlatform, Id, PermutationFlags, Input.Environment);
  GlobalBeginCompileShader(TEXT("ShaderBaker"), nullptr, &Type, nullptr, Id, Type.GetShaderFilename(),
                           Type.GetFunctionName(), FShaderTarget(Type.GetFrequency(), GMaxRHIShaderPlatform),
                           Input, true, TEXT(""), TEXT(""));
}

baker::unreal::CompilerFlags FlagsOf(const FShaderCompilerEnvironment& Environment) {
  return {Environment.CompilerFlags.Contains(CFLAG_AllowRealTypes),
          IsFeatureLevelSupported(GMaxRHIShaderPlatform, ERHIFeatureLevel::SM6) ? "6.6" : "",
          Environment.CompilerFlags.Contains(CFLAG_HLSL2021) ? 2021 : 2018};
}

baker::unreal::Includes IncludesOf(const FShaderCompilerEnvironment& Environment) {
  baker::unreal::Includes Includes;
  for (const auto& Each : Environment.IncludeVirtualPathToContentsMap)
    Includes[ToUtf8(Each.Key)] = ToUtf8(Each.Value);
  for (const auto& Each : Environment.IncludeVirtualPathToSharedContentsMap) {
    if (!Each.Value.IsValid()) continue;
    const std::string Text(Each.Value->GetData(), size_t(Each.Value->Num()));
    Includes[ToUtf8(Each.Key)] = Text.substr(0, Text.find('\0'));
  }
  return Includes;
}

/// Preprocesses the probe in place of the shader's source. Empty if that fails.
std::string Preprocess(const FString& Probe, FShaderCompilerInput& Input) {
  Input.VirtualSourceFilePath = TEXT("/Engine/Generated/ShaderBakerProbe.usf");
  Input.Environment.IncludeVirtualPathToContentsMap.Add(Input.VirtualSourceFilePath, Probe);
  Input.Environment.SetDefine(*FromUtf8(baker::unreal::DefineProbe::control_macro), 1);
  const IShaderFormat* Format = GetTargetPlatformManagerRef().FindShaderFormat(Input.ShaderFormat);
  FShaderPreprocessOutput Output;
  if (Format == nullptr || !Format->PreprocessShader(Input, Input.Environment, Output)) return {};
  return ToUtf8(FString(Output.GetUnstrippedSourceView()));
}

/// What is worked out from a set of generated includes. Most permutations have that of the one before.
struct FSourceFacts {
  FSourceFacts(const baker::unreal::Includes& InGenerated, const std::vector<std::string>& Sources,
               const std::vector<baker::unreal::UniformBuffer>& Buffers)
      : Generated(InGenerated), Probe(Sources), ProbeSource(FromUtf8(Probe.source())) {
    baker::unreal::Includes All = baker::unreal::uniform_buffer_includes(Buffers, Sources);
    All.insert(Generated.begin(), Generated.end());  // It replaces none of our declarations.
    Includes = std::make_shared<const baker::unreal::Includes>(std::move(All));
  }

  baker::unreal::Includes Generated;
  baker::unreal::DefineProbe Probe;
  FString ProbeSource;
  std::shared_ptr<const baker::unreal::Includes> Includes;
};

baker::unreal::ShaderType Describe(const FGlobalShaderType& Type,
                                   const std::vector<baker::unreal::UniformBuffer>& Buffers) {
  baker::unreal::ShaderType Shader{ToUtf8(Type.GetName()),
                                   ToUtf8(Type.GetShaderFilename()),
                                   ToUtf8(Type.GetFunctionName()),
                                   StageOf(Type.GetFrequency()),
                                   {}};
  Shader.may_have_equal_defines =
      GetDefault<UShaderBakerSettings>()->TypesWithEqualDefines.Contains(Type.GetName());
  const std::vector<std::string> Files = LoadSources(Type);
  std::optional<FSourceFacts> Facts;
  for (int32 Id = 0; Id < Type.GetPermutationCount(); ++Id) {
    if (!Type.ShouldCompilePermutation(GMaxRHIShaderPlatform, Id, PermutationFlags)) continue;
    FShaderCompilerInput Input;
    SetUpInput(Type, Id, Input);
    const baker::unreal::Includes Generated = IncludesOf(Input.Environment);
    if (!Facts || Facts->Generated != Generated) {
      std::vector<std::string> Sources = Files;
      for (const auto& Each : Generated) Sources.push_back(Each.second);
      Facts.emplace(Generated, Sources, Buffers);
    }
    Shader.permutations.push_back({Id, {}, FlagsOf(Input.Environment), Facts->Includes});
    if (auto Defines = Facts->Probe.read(Preprocess(Facts->ProbeSource, Input))) {
      Shader.permutations.back().defines = std::move(*Defines);
    } else {
      Shader.has_unread_defines = true;
    }
  }
  return Shader;
}

}  // namespace

std::vector<baker::unreal::ShaderType> DescribeShaderTypes(const baker::unreal::Paths& Paths) {
  const std::vector<baker::unreal::UniformBuffer> Buffers = DescribeUniformBuffers();
  std::vector<baker::unreal::ShaderType> Shaders;
  for (TLinkedList<FShaderType*>::TIterator It(FShaderType::GetTypeList()); It; It.Next()) {
    const FGlobalShaderType* Type = It->GetGlobalShaderType();
    if (Type != nullptr && !Paths.real_of_virtual(ToUtf8(Type->GetShaderFilename())).empty())
      Shaders.push_back(Describe(*Type, Buffers));
  }
  return Shaders;
}

}  // namespace ShaderBaker
