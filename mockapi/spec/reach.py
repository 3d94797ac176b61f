"""Which files a document may name. What it names is published, so it gets only its own project's YAML and JSON."""

from pathlib import Path

DATA_SUFFIXES = (".json", ".yaml", ".yml")


def why_out_of_reach(file: Path, document: Path, ref_root: Path | None) -> str | None:
    """Both paths have their symbolic links resolved already."""
    folder = document.parent
    if ref_root and file.is_relative_to(root := ref_root.resolve()):
        if not _is_hidden(file, root) or not _is_hidden(file, folder):
            return None
    elif ref_root:
        return f"it lies outside the folder that was named with --ref-root DIR, {root}"
    if _is_hidden(file, folder):
        return "it is hidden; a hidden folder is read only if it is named with --ref-root DIR"
    if not ((project := _project(folder)) and file.is_relative_to(project)):
        return "it lies outside the document's project; name a folder that holds both with --ref-root DIR"
    if file.suffix.lower() not in DATA_SUFFIXES:
        return "it is not a YAML or JSON file; other files are read only in a folder named with --ref-root DIR"
    return None


def _project(folder: Path) -> Path | None:
    """The git repository, or else the folder above the document's. Never the file system's root."""
    folders = [folder, *folder.parents][:-1]
    return next((each for each in folders if (each / ".git").exists()), folders[:2][-1] if folders else None)


def _is_hidden(file: Path, seen_from: Path) -> bool:
    """A hidden folder that holds `seen_from` too does not count."""
    return any(part.startswith(".") and part != ".." for part in file.relative_to(seen_from, walk_up=True).parts)
