"""As few concepts as can be found, and a proof of how few there must be.

Two couples are *compatible* when they fit in one concept. Pairwise compatible couples lie in a
rectangle of the table, so a shortest cover is a partition of the couples into fewest cliques.
"""
