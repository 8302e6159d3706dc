"""The report: one page, which needs no other file and no network."""

from ..analysis.measures import MEASURES, Measure
from ..analysis.result import Analysis
from ..analysis.score_tables import build_significance_table
from ..analysis.table import Rate
from .assets import TEMPLATES
from .payload import build_payload

# These tables open the report. The others are in a separate tab.
_SUMMARY_TABLES = ("scores", "chains", "significance", "ceiling")


def render_report(analysis: Analysis) -> str:
    """Return the scores, tables, errors and documents of an analysis, as an HTML page."""
    tables = analysis.get_tables()
    comparisons = {name: build_significance_table(analysis, name) for name in analysis.systems}
    return TEMPLATES.render(
        "report.html",
        analysis=analysis,
        summary_tables=[table for table in tables if table.name in _SUMMARY_TABLES],
        tables=[table for table in tables if table.name not in _SUMMARY_TABLES],
        comparisons={name: table for name, table in comparisons.items() if table.rows},
        main_scores={system: _get_main_score(analysis, system) for system in analysis.systems},
        data=build_payload(analysis),
    )


def _get_main_score(analysis: Analysis, system: str) -> tuple[Measure, Rate]:
    """Return the one score that goes with a system's name."""
    measure = "success" if system in analysis.get_systems("pronoun") else "conll"
    return MEASURES[measure], analysis.score(system, measure)
