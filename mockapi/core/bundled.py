"""Where the built-in documents and fixtures are: inside the installed package, or beside it in a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).parent.parent
_ROOT = PACKAGE if (PACKAGE / "fixtures").is_dir() else PACKAGE.parent

OPENAPI = _ROOT / "openapi"
FIXTURES = _ROOT / "fixtures"
BASE_FIXTURE = FIXTURES / "base.yaml"


def profiles() -> dict[str, Path]:
    return {path.stem: path for path in sorted(FIXTURES.glob("*.yaml")) if path != BASE_FIXTURE}


def dialects() -> dict[str, Path]:
    return {path.stem: path for path in sorted((FIXTURES / "dialects").glob("*.yaml"))}
