"""Fetches one article under the crawl's rules, and stores nothing."""

from kotovec.config.crawl import CrawlSettings, Site
from kotovec.errors import KotovecError
from kotovec.storage.records import Fetched
from kotovec.tasks.crawl.child import run_spider
from kotovec.tasks.crawl.plan import Plan, SitePlan


def fetch_article(settings: CrawlSettings, site: Site) -> list[Fetched]:
    """The page at `site.url`, then its continuation pages."""
    outcomes = list(run_spider(lambda: Plan(settings, [SitePlan(site)], start_only=True)))
    if pages := [page for outcome in outcomes for page in outcome.pages]:
        return pages
    problems = [o.ending.problem for o in outcomes if o.ending and o.ending.problem]
    reasons = [drop.reason for outcome in outcomes for drop in outcome.drops]
    cause = [*problems, *reasons, "it is a feed or sitemap"][0]
    raise KotovecError(f"{site.url} gave no page: {cause}. Try another, or a saved file.")
