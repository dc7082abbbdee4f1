using System.IO;
using UnrealBuildTool;

public class ShaderBaker : ModuleRules
{
    public ShaderBaker(ReadOnlyTargetRules Target) : base(Target)
    {
        // Private/Client is C, and Private/Core knows nothing of the engine. Neither may see its macros.
        PCHUsage = PCHUsageMode.NoPCHs;
        bUseUnity = false;
        PrivateIncludePaths.Add(Path.Combine(ModuleDirectory, "Private", "Client", "include"));
        PrivateIncludePaths.Add(Path.Combine(ModuleDirectory, "Private", "Core"));

        PublicDependencyModuleNames.Add("Core");
        PrivateDependencyModuleNames.AddRange(new[]
        {
            "CoreUObject", "DeveloperSettings", "DirectoryWatcher", "Engine", "MessageLog", "RenderCore", "RHI",
            "SourceCodeAccess", "TargetPlatform"
        });
        if (Target.Platform == UnrealTargetPlatform.Win64)
        {
            PublicSystemLibraries.Add("ws2_32.lib");
        }
    }
}
