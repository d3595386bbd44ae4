"""What `run --dry-run` shows. It needs neither Prefect nor the network."""

from kotovec.storage.workspace import Workspace
from kotovec.tasks.crawl.urls import source_of
from kotovec.tasks.ingest.corpora import Due, preview
from kotovec.tasks.status import pending_work

_AND_NEW = "stored document(s), and those that arrive"


def plan(workspace: Workspace) -> list[dict[str, str | None]]:
    """The steps of `run`, each with what is waiting for it."""
    corpora, sites = preview(workspace, workspace.settings.corpora), workspace.settings.sites
    budget = f"up to {workspace.settings.crawl.max_pages:,} pages"
    with workspace.lake.snapshot() as snapshot:
        stored = pending_work(workspace, snapshot)
    rows = [
        *(("ingest", due.source, _reading(due)) for due in corpora),
        *(("crawl", source_of(site), f"{budget} from {site.url}") for site in sites),
        ("clean", None, f"{stored['pages_to_clean']:,} stored page(s), and what is crawled"),
        ("sentences", None, f"{stored['documents_to_tokenise']:,} {_AND_NEW}"),
        ("train", None, f"{stored['documents_to_learn']:,} {_AND_NEW}"),
    ]
    return [{"step": step, "source": source, "due": due} for step, source, due in rows]


def _reading(due: Due) -> str:
    if due.files is None or due.size is None:
        return f"download {due.path}"
    return f"{due.files:,} file(s), {due.size / 1e6:,.1f} MB" if due.files else "up to date"
