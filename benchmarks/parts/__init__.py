"""Each module here is a part of the run. Its `report(run)` measures, and prints its rows.

Parts have no Django. They reach a site by HTTP, by its commands, or by calling a step in it.
"""
