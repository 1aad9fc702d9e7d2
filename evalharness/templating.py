"""The one way in which HTML templates are set up, so that each escapes what it is given."""

from jinja2 import Environment, PackageLoader, StrictUndefined


def escaping_environment(package: str) -> Environment:
    """For the `templates` folder of `package`."""
    return Environment(
        loader=PackageLoader(package),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
