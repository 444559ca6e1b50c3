"""Write any content to a file of any format that holds it."""

import io
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

from vrviz_engine.atomic import write_atomically
from vrviz_engine.exploration import TRICLUSTERS, Exploration
from vrviz_engine.exports import sheets
from vrviz_engine.exports.contents import PICTURES, check_free, content, targets
from vrviz_engine.exports.decisions import decision_listing
from vrviz_engine.exports.results import Results, rule_listing
from vrviz_engine.exports.roles import check_sheet, factor_sheets, role_sheets
from vrviz_engine.exports.sheets import Sheet
from vrviz_engine.progress import Progress
from vrviz_engine.rules.rule import CUT, EVERY_RULE, RuleFilter, Rules


def export(
    exploration: Exploration,
    path: str | Path,
    what: str | None = None,
    force: bool = False,
    progress: Progress | None = None,
    *,
    rules: RuleFilter = EVERY_RULE,
    users: Sequence[str] = (),
    fonts: Sequence[Path] = (),
    caution: Callable[[str], None] = warnings.warn,
) -> list[Path]:
    """Write `what` of an exploration as it stands, and return the files written.

    Each file appears whole or not at all, and without `force` an existing one is an
    `ExistsError`. Figures are set in `fonts`, the first that has each character. `caution` is told
    if a result is partial. Use the exploration's own thread.
    """
    paths, progress = targets(path, what), progress or Progress()
    suffix, chosen = paths[0].suffix.lower(), content(paths[0], what)
    if what is None and chosen == "concepts" and exploration.subject == TRICLUSTERS:
        chosen = "triclusters"
    if not force:
        check_free(paths)
    if chosen == "exploration":
        from vrviz_engine.saving import save

        save(exploration, paths[0], progress)
        return paths
    results = Results(exploration, progress)
    subject: str | Rules = chosen
    if chosen in ("rules", "basis"):
        subject = found = results.basis(rules) if chosen == "basis" else results.rules(rules)
        if found.cut:
            caution(CUT)
    if chosen == "roles" and len(exploration.dataset.context.axes) > 2:
        caution("These roles, and their check, hold two of the three axes and ignore the other.")
    with ExitStack() as files:
        streams = [files.enter_context(write_atomically(target)) for target in paths]
        if chosen == "context":
            from vrviz_engine.writers import write_cxt

            write_cxt(results.context, streams[0])
        elif chosen == "report":
            from vrviz_engine.exports.report import write_report

            write_report(results, rules, fonts, streams[0])
        elif suffix in PICTURES:
            from vrviz_engine.exports.figures import write_figure

            write_figure(results, subject, fonts, suffix[1:], streams[0])
        else:
            _write(results, *_tables(results, subject, suffix, users), suffix, streams)
        progress.check()
    return paths


def _tables(
    results: Results, what: str | Rules, suffix: str, users: Sequence[str]
) -> tuple[list[Sheet], Mapping[str, Any]]:
    """The tables of a content, and the facts that JSON holds beside them."""
    match what:
        case Rules():
            listing = rule_listing(results.context.attributes, what)
            return [Sheet.of(listing)], {"count": len(what), "cut": what.cut}
        case "concepts":
            return [Sheet.of(results.concepts())], results.facts()
        case "decisions":
            return [Sheet.of(decision_listing(results.exploration.session()))], {}
        case "factors":
            return factor_sheets(results), {}
        case "roles":
            tables = role_sheets(results)
            written = _reread(results, tables, suffix)
            return [*tables, check_sheet(results.context, written, results.progress)], {}
    from vrviz_engine.exports.clusters import judged_listing, recommendations, to_export

    if what == "recommendations":
        return [Sheet.of(recommendations(results, users))], {}
    table = Sheet.of(judged_listing(results, to_export(results, what)))
    return [replace(table, title="clusters", shares=True)], {"count": table.count}


def _write(
    results: Results,
    tables: Sequence[Sheet],
    facts: Mapping[str, Any],
    suffix: str,
    streams: Sequence[BinaryIO],
) -> None:
    exploration, progress = results.exploration, results.progress
    if suffix == ".json":
        sheets.write_json(tables, streams[0], progress, facts)
    elif suffix == ".xlsx":
        sheets.write_xlsx(tables, streams[0], progress)
    else:
        notes = [note.name + note.text for note in exploration.notes.values()]
        plain = all(all(map(str.isascii, x)) for x in (*exploration.dataset.context.axes, notes))
        for table, stream in zip(tables, streams, strict=True):
            sheets.write_csv(table, stream, progress, mark=not plain)


def _reread(results: Results, tables: Sequence[Sheet], suffix: str) -> list[Iterable[sheets.Row]]:
    """The rows that a reader gets from `tables`, once they are written in this format."""
    drafts = [io.BytesIO() for _ in tables]
    _write(results, tables, {}, suffix, drafts)
    if suffix == ".csv":
        return [sheets.read_csv(draft.getvalue()) for draft in drafts]
    return (sheets.read_json if suffix == ".json" else sheets.read_xlsx)(drafts[0].getvalue())
