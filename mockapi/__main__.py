"""The `mockapi` command. Imports are most of its launch, so a module is loaded only when something in it is used."""

import sys

lazy from mockapi.cli.commands import main

TRIED_LAZY = {"mockapi", "click", "flask", "gunicorn", "msgspec", "uvloop", "werkzeug", *sys.stdlib_module_names}
"""Other code, such as a user's handlers, may count on what its imports do."""


def run() -> None:
    sys.set_lazy_imports_filter(lambda importer, *_: str(importer).partition(".")[0] in TRIED_LAZY)
    sys.set_lazy_imports("all")
    main(prog_name="mockapi")


if __name__ == "__main__":
    run()
