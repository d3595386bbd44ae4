"""A folder for `kotovec.load`, with nothing that only training needs."""

from dataclasses import replace
from pathlib import Path

from kotovec.model.files import save_model
from kotovec.model.model import Model


def write(model: Model, folder: Path) -> None:
    manifest = model.manifest.model_copy(update={"settings": {}, "batches": ()})
    save_model(replace(model, output=model.output[:0], input=None, manifest=manifest), folder)
