"""A log folder for TensorBoard's projector."""

from pathlib import Path

from kotovec.model.formats.outgoing import as_text, chunks
from kotovec.model.model import Model

CONFIG = """embeddings {
  tensor_name: "kotovec"
  tensor_path: "vectors.tsv"
  metadata_path: "metadata.tsv"
}
"""


def write(model: Model, folder: Path) -> None:
    folder.mkdir()
    (folder / "projector_config.pbtxt").write_text(CONFIG)
    with (
        (folder / "vectors.tsv").open("w") as tensor,
        (folder / "metadata.tsv").open("w", encoding="utf-8") as labels,
    ):
        # Labels of one column have no header.
        for words, vectors in chunks(model):
            labels.writelines(f"{word}\n" for word in words)
            tensor.writelines(f"{row}\n" for row in as_text(vectors, "\t"))
