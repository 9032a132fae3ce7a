"""Editors and notebooks read signatures with `inspect`, which evaluates their annotations.

So a public function keeps the quotes around a name that is imported only under TYPE_CHECKING.
"""

import importlib
import inspect

import pytest

PACKAGES = [
    "shatter",
    "shatter.finite",
    "shatter.plots",
    "online",
    "bandits",
    "bandits.games",
    "bandits.graphs",
]


@pytest.mark.parametrize("package", PACKAGES)
def test_every_public_signature_can_be_read(package):
    module = importlib.import_module(package)
    for name in module.__all__:
        public = getattr(module, name)
        members = inspect.getmembers(public) if inspect.isclass(public) else [(name, public)]
        for key, member in members:
            if inspect.isfunction(member) and (key == "__init__" or not key.startswith("_")):
                inspect.signature(member)
