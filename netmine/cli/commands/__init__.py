"""One module a command, holding a function of the same name.

These modules load on every run, so they reach the library through the lazy `netmine` package.
"""
