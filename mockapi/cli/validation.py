"""What `mockapi validate` says."""

import click

from mockapi.answers.audit import unfit
from mockapi.control.site import Site
from mockapi.core.settings import Settings
from mockapi.core.wording import printable
from mockapi.server.console import warnings


def validation(settings: Settings) -> None:
    """Raises `FileError`."""
    engine = Site(settings).engine
    document, fixture = engine.profile.document, engine.profile.fixture
    keeper = engine.profile.behaviour.keeper
    document.compile()
    document.warnings += [*unfit(document), *keeper.contradictions()]
    for warning in warnings(engine):
        click.echo(warning, err=True)
    click.echo(f"{settings.target} is valid: {len(document.operations)} operations.")
    for plan in fixture.plans.values():
        figures = [
            f"{name} {limit.allow}" for name, limit in plan.limits.items() if limit.allow is not None and limit.enforced
        ]
        figures += [f"at most {cap} {name}" for name, cap in plan.caps.items() if cap is not None]
        click.echo(f"  plan {plan.name}: {', '.join(figures) or 'no limits'}")
    click.echo(f"  sandboxes: {', '.join(fixture.sandboxes)}")
    if inferred := list(keeper.inferred()):
        click.echo("Collections, as inferred. A fixture's `collections` corrects any of this:")
        click.echo("\n".join(f"  {printable(it)}" for it in inferred))
