"""The methods by name. Each is imported when it is first asked for."""

from collections.abc import Callable
from importlib import import_module
from typing import get_args

from avd.methods.interface import Method, Parameters
from avd.options import MethodName

METHODS: tuple[MethodName, ...] = get_args(MethodName)


def create_method(name: MethodName, parameters: Parameters) -> Method:
    """The class `Name` of `avd.methods.<name>.method`, bound to a model's parameters."""
    module = import_module(f"avd.methods.{name}.method")
    method: Callable[[Parameters], Method] = getattr(module, name.capitalize())
    return method(parameters)
