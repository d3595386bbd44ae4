"""What would stop a flow, found before Prefect is imported or a server starts."""

from collections.abc import Sequence

from kotovec.config.crawl import Site
from kotovec.config.layers import validate
from kotovec.errors import KotovecError
from kotovec.storage.tables import DOCUMENTS, PAGES
from kotovec.storage.workspace import SETTINGS_FILE, Workspace
from kotovec.tasks.crawl.urls import source_of, start_of
from kotovec.tasks.ingest.corpora import preview
from kotovec.text.spec import TokenizerSpec
from kotovec.word2vec.engines.cuda_check import check_engine


def check_run(workspace: Workspace) -> None:
    settings = workspace.settings
    preview(workspace, settings.corpora)
    if settings.corpora or settings.sites:
        _check_tokenizer(workspace)
        check_engine(settings.train)
    else:
        check_train(workspace)


def check_train(workspace: Workspace) -> None:
    _check_tokenizer(workspace)
    if not _has_text(workspace):
        raise KotovecError(
            f"The workspace {workspace.root} has no text to train on. Add some with "
            f"`kotovec ingest PATH` or `kotovec crawl URL`, or list sources in {SETTINGS_FILE} "
            "(`kotovec init` writes one) and use `kotovec run`."
        )


def choose_sites(workspace: Workspace, urls: Sequence[str], source: str | None) -> list[Site]:
    """A typed address that is also configured keeps its selectors and name."""
    _check_tokenizer(workspace)
    configured = {start_of(site): site for site in workspace.settings.sites}
    if urls:
        typed = [validate(Site, {"url": url}) for url in urls]
        sites = [configured.get(start_of(site), site) for site in typed]
        return [site.model_copy(update={"source": source}) if source else site for site in sites]
    if sites := [site for site in configured.values() if source in (None, source_of(site))]:
        return sites
    raise KotovecError(
        f"{SETTINGS_FILE} lists no site{f' named {source}' if source else 's'}. "
        "Give a URL, or add it under `sites`."
    )


def _check_tokenizer(workspace: Workspace) -> None:
    TokenizerSpec.from_settings(workspace.settings.text, workspace.root)


def _has_text(workspace: Workspace) -> bool:
    if not workspace.lake.manifest_path.exists():
        return False
    with workspace.lake.snapshot() as snapshot:
        return bool(snapshot.parts(DOCUMENTS) or snapshot.parts(PAGES))
