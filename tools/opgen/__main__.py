"""Generates the operators' headers, entry points and catalogue from their declarations under csrc/ops."""

import argparse
from collections.abc import Mapping
from pathlib import Path

from tools.opgen import headers, modules, reference, sources


def update(folder: Path, files: Mapping[str, str], pattern: str) -> None:
    """Writes only what has changed, so that builds stay incremental, and deletes what else matches the pattern."""
    wanted = {folder / name: text for name, text in files.items()}
    for stale in set(folder.glob(pattern)) - wanted.keys():
        stale.unlink()
    for path, text in wanted.items():
        if not path.exists() or path.read_text(encoding="utf-8") != text:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.opgen", description=__doc__)
    parser.add_argument("outdir", type=Path)
    parser.add_argument("--docs", action="store_true", help="write the reference pages instead")
    options = parser.parse_args()

    declared = modules.load()
    if options.docs:
        update(options.outdir, reference.pages(declared), "*.md")
        return
    generated = {name: text for module in declared for name, text in sources.module_sources(module).items()}
    update(options.outdir / "include", headers.public_headers(declared), "aclnnop/**/*.h")
    update(options.outdir / "csrc", generated, "ops/*/*.gen.*")
    update(options.outdir, {"operators.json": reference.catalogue(declared)}, "operators.json")


if __name__ == "__main__":
    main()
