"""Subgraph isomorphism: prepare the graphs, plan an order for the pattern, backtrack."""
