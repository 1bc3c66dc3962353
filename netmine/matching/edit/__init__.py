"""Graph edit distance: an assignment bounds it from below, annealing from above.

A branch and bound closes the gap, a step at a time, so that both bounds improve while time lasts.
"""
