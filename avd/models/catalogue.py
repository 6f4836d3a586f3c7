"""Which model `--model NAME_OR_FOLDER` means for a language."""

from pathlib import Path

from avd.errors import AvdError
from avd.models.store import ARRAY_FILE, META, Model
from avd.options import SHIPPED

ANY_LANGUAGE = "mul"


def model_folders(model: str | None = None) -> dict[str, Path]:
    """The folder of each language that `model` holds; by default, of the shipped models.

    `model` is the name of a shipped model, a folder made by `avd train`, or one language's folder
    within it. A shipped name wins over a folder of that name, which is written `./en`.
    """
    shipped = _languages(SHIPPED)
    if model is None:
        return shipped
    if model in shipped:
        return {model: shipped[model]}
    folder = Path(model)
    found = {folder.resolve().name: folder} if _holds_model(folder) else _languages(folder)
    if not found:
        raise AvdError(
            "unknown_model",
            f"There is no model {model}. Give a folder that `avd train` made, "
            f"or one of: {', '.join(shipped)}.",
        )
    return found


def locate_model(language: str, model: str | None = None) -> Path:
    """The folder of the model that answers for `language`.

    A shipped name or a single language's folder is chosen whatever the language. A user's folder
    lies over the shipped models: the languages that it lacks are served as without it.
    """
    folders = model_folders(model)
    if model is not None and (model in model_folders() or _holds_model(Path(model))):
        return next(iter(folders.values()))
    folders = model_folders() | folders
    return folders.get(language) or folders.get(ANY_LANGUAGE) or SHIPPED / ANY_LANGUAGE


def load_model(language: str, model: str | None = None) -> Model:
    return Model(locate_model(language, model))


def list_models(model: str | None = None) -> list[Model]:
    return [Model(folder) for folder in model_folders(model).values()]


def _languages(root: Path) -> dict[str, Path]:
    return {folder.name: folder for folder in _entries(root) if _holds_model(folder)}


def _holds_model(folder: Path) -> bool:
    # Arrays without their meta.json are a damaged model, to be refused rather than passed over.
    return any(path.name == META or ARRAY_FILE.fullmatch(path.name) for path in _entries(folder))


def _entries(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except PermissionError as error:
        message = f"The model folder {folder} may not be read. Check its permissions."
        raise AvdError("unknown_model", message) from error
    except (OSError, ValueError):
        return []
