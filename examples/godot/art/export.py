"""Runs inside Blender. Each module of `cast` with a `build` is a model, and each of `places` with a `plan` a level."""

import importlib
import sys
from pathlib import Path

ART = Path(__file__).resolve().parent
sys.path.insert(0, str(ART))
sys.dont_write_bytecode = True

from shapes import export, new_scene


def main(names: list[str]) -> None:
    modules = {
        path.stem: importlib.import_module(f"{path.parent.name}.{path.stem}")
        for path in sorted(ART.glob("*/*.py"))
    }
    known = [name for name, module in modules.items() if hasattr(module, "build") or hasattr(module, "plan")]
    for name in names or known:
        if name not in known:
            raise SystemExit(f"there is no model or level called {name}; there are {', '.join(known)}")
        if hasattr(modules[name], "plan"):
            modules[name].plan().write(ART.parent)
        else:
            new_scene()
            modules[name].build()
            export(str(ART.parent / f"pack/models/{name}.glb"))


main(sys.argv[sys.argv.index("--") + 1 :])
