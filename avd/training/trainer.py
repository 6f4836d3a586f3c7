"""A user's model: the shipped one for the language, with what their examples teach."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from msgspec import Struct, structs

from avd.engine.census import in_folder_setting
from avd.engine.languages import language_name
from avd.engine.resources import Resources
from avd.errors import AvdError
from avd.evaluation.labelled import Warn
from avd.methods.interface import Parameters, Reference
from avd.models.catalogue import ANY_LANGUAGE, load_model
from avd.models.store import META, Model, save_model
from avd.options import SHIPPED, MethodName, Options
from avd.training import eer, spatium
from avd.training.examples import Example, labels_of
from avd.training.figures import Figures, held_out_figures
from avd.training.folds import split_folds
from avd.training.gathering import gather_examples
from avd.training.lesson import Learned, Lesson

FEWEST_OF_EACH = 5


class Trained(Struct, frozen=True):
    """A saved model, and the cross-validated figures of each method that was trained."""

    model: Model
    same: int
    different: int
    figures: Mapping[str, Figures]


def train_models(
    folders: Sequence[Path],
    output: Path,
    methods: Sequence[MethodName],
    options: Options,
    warn: Warn,
    advance: Callable[[int, int], None],
) -> Iterator[Trained]:
    """Write `output/<language>` for each language that has enough examples.

    Methods that are not trained keep what `output` holds, or else the base model's parameters.
    """
    _check_output(output, folders)
    resources = Resources(cache_bytes=0)
    options = resources.checked(structs.replace(options, method=methods[0]))
    references = resources.given_references(options, resources.exclusion(options.exclude))
    usable = _with_both_labels(gather_examples(folders, options, warn), warn)
    bases = {language: _base_model(language, options.model) for language in usable}
    for language, examples in usable.items():
        folder, base = output / language, bases[language]
        kept = Model(folder).methods if (folder / META).exists() else ()
        reference, problems = in_folder_setting([example.problem for example in examples])
        if options.reference == "none":
            reference = Reference()
        elif options.reference:
            reference = resources.setting(language, options, references).reference
        labels = labels_of(examples)
        lesson = Lesson(problems, labels, split_folds(examples), reference, advance)

        parameters = {name: base.parameters(name) for name in base.methods if name not in kept}
        figures: dict[str, Figures] = {}
        for name in methods:
            learned = _train(name, base, lesson)
            figures[name] = held_out_figures(learned, labels)
            parameters[name] = _with_card(learned.parameters, base, len(labels), figures[name])
        model = save_model(folder, language, parameters)
        yield Trained(model, int(labels.sum()), int((~labels).sum()), figures)


def _base_model(language: str, choice: str | None) -> Model:
    base = load_model(language, choice)
    if base.language not in (language, ANY_LANGUAGE):
        raise AvdError(
            "wrong_language",
            f"The model to start from is for {language_name(base.language)}, and some of the "
            f"texts are in {language_name(language)}. Leave out --model, or those texts.",
        )
    return base


def _train(name: MethodName, base: Model, lesson: Lesson) -> Learned:
    if name == "eer":
        return eer.train(lesson)
    if name == "spatium":
        return spatium.train(base.parameters(name), lesson)
    # Imported here: it would add a noticeable share to the time of training only `eer`.
    from avd.training.fusion import adapt

    return adapt.train(base.parameters(name), lesson)


def _with_card(parameters: Parameters, base: Model, problems: int, figures: Figures) -> Parameters:
    """The base's credits carry over with its parameters; its measurements do not."""
    inherited = parameters.values.get("card", {})
    card = {
        "trained on": f"{problems} of the user's own problems",
        "cross-validated": figures,
        **({"adapted from": base.label} if inherited else {}),
        **{key: inherited[key] for key in ("sources", "terms of use") if key in inherited},
    }
    return Parameters({**parameters.values, "card": card}, parameters.arrays)


def _with_both_labels(found: Mapping[str, list[Example]], warn: Warn) -> dict[str, list[Example]]:
    usable = {}
    for language, examples in found.items():
        same = int(labels_of(examples).sum())
        if min(same, len(examples) - same) >= FEWEST_OF_EACH:
            usable[language] = examples
        else:
            counts = f"{same} same-author and {len(examples) - same} different-author problems"
            warn(f"{language_name(language)} is not trained: it has {counts}.")
    if not usable:
        raise AvdError(
            "too_few_problems",
            f"Training needs at least {FEWEST_OF_EACH} same-author and {FEWEST_OF_EACH} "
            "different-author problems in one language. Add labelled problems, or more authors "
            "with two documents or more.",
        )
    return usable


def _check_output(output: Path, folders: Sequence[Path]) -> None:
    place = output.resolve()
    nearest = next(path for path in (place, *place.parents) if os.path.exists(path))
    if place.is_relative_to(SHIPPED):
        cause = "it holds the shipped models"
    elif (place / META).exists():
        cause = "it is one language's model, not the folder above it"
    elif any(place.is_relative_to(folder.resolve()) for folder in folders):
        cause = "it is among the training texts"
    elif not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        cause = f"{nearest} is not a folder that you may write to"
    else:
        return
    raise AvdError(
        "unwritable", f"Cannot write models to {output}: {cause}. Choose another folder."
    )
