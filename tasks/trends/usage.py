"""The evidence for any one word, whether or not it is a trend."""

from dataclasses import dataclass

from kotovec.model.model import Model
from kotovec.storage.workspace import Workspace
from kotovec.tasks.trends.catalogue import MAX_OLDER_DOCUMENTS, Catalogue, text_of
from kotovec.tasks.trends.evidence import Example, Point, Timeline, pick, read_examples, sources_of
from kotovec.tasks.trends.mentions import Mentions
from kotovec.word2vec.update.compounds import MAX_PARTS, Compounder

EXAMPLES = 6


@dataclass(frozen=True)
class Usage:
    version: str
    documents: int
    searched: int
    """Of a large corpus, only the latest documents are."""
    timeline: list[Point]
    sources: dict[str, int]
    examples: list[Example]


def usage_of(workspace: Workspace, model: Model, phrase: str) -> Usage:
    language, compounds, word = model.manifest.language, model.manifest.compounds, phrase
    if (row := model.find(phrase)) is not None:
        word = model.vocabulary[row]
    elif 1 < len(tokens := tuple(model.tokenize(phrase))) <= MAX_PARTS:
        compounds = (tokens,)
        word = Compounder(compounds, language).names[0].as_py()
    elif len(tokens) == 1:
        word = tokens[0]
    with workspace.lake.snapshot() as snapshot:
        text = text_of(snapshot, model)
        catalogue = Catalogue.of(text, language, MAX_OLDER_DOCUMENTS)
        mentions = Mentions.find(text, catalogue, [word], compounds, language)
        rows, searched = mentions.rows(word), mentions.searched
        return Usage(
            str(model.manifest.version),
            len(rows),
            int(searched.sum()),
            Timeline.of(text, mentions, searched).points(rows),
            sources_of(catalogue, rows),
            read_examples(text, catalogue, pick(mentions, word, searched, EXAMPLES)),
        )
