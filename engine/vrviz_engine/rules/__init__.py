"""Association rules among the attributes of concepts."""

from vrviz_engine.rules.basis import basis
from vrviz_engine.rules.mining import rules_of
from vrviz_engine.rules.rule import CUT, FIGURES, Rule, RuleFilter, Rules, breakers
from vrviz_engine.rules.sources import rule_source, rule_sources

__all__ = [
    "CUT",
    "FIGURES",
    "Rule",
    "RuleFilter",
    "Rules",
    "basis",
    "breakers",
    "rule_source",
    "rule_sources",
    "rules_of",
]
