"""What `mockapi validate` says."""

import click

from mockapi.control.site import Site
from mockapi.core.settings import Settings
from mockapi.server.console import warnings


def validation(settings: Settings) -> None:
    """Raises `FileError`."""
    engine = Site(settings).engine
    document, fixture = engine.profile.document, engine.profile.fixture
    document.compile()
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
