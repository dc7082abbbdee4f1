#!/usr/bin/env python3
"""Copy the Shader Baker plugin, with the client library, into an Unreal project's Plugins folder."""

import argparse
import shutil
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent


def install(project: Path) -> Path:
    plugin = project / "Plugins/ShaderBaker"
    shutil.copytree(HERE / "ShaderBaker", plugin, dirs_exist_ok=True)
    private = plugin / "Source/ShaderBaker/Private"
    for source, name in (HERE / "core", "Core"), (HERE.parent / "client", "Client"):
        # Unreal compiles every file that it finds, so none of an earlier release may stay.
        shutil.rmtree(private / name, ignore_errors=True)
        shutil.copytree(source, private / name, ignore=shutil.ignore_patterns("CMakeLists.txt"))
    return plugin


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path, help="the .uproject file, or its folder")
    given: Path = parser.parse_args().project
    project = given.parent if given.is_file() else given
    if not any(project.glob("*.uproject")):
        parser.error(f"there is no .uproject file in {project}")
    try:
        print(f"Installed {install(project)}. Regenerate the project files, and build the editor.")
    except OSError as error:
        sys.exit(f"install.py: {error}")


if __name__ == "__main__":
    main()
