"""Each method's way to reduce a reference to the statistics that one problem needs of it."""

from importlib import import_module

from avd.engine.resources import Case
from avd.methods.interface import Parameters, Reference, Verifier
from avd.methods.registry import create_method
from avd.options import Options

_MODULES = {"fusion": "avd.methods.fusion.frozen", "spatium": "avd.methods.spatium.freezing"}


def freeze(case: Case) -> Parameters | None:
    """None for a method that uses no reference."""
    setting = case.setting
    if setting.options.method not in _MODULES:
        return None
    module = import_module(_MODULES[setting.options.method])
    problem = setting.scorer().as_weighed(case.problem)
    frozen: Parameters = module.freeze(
        setting.parameters, setting.reference, problem, setting.options
    )
    return frozen


def thaw(parameters: Parameters, frozen: Parameters | None, options: Options) -> Verifier:
    if frozen is None:
        return create_method(options.method, parameters).prepare(Reference(), options)
    verifier: Verifier = import_module(_MODULES[options.method]).thaw(parameters, frozen, options)
    return verifier
