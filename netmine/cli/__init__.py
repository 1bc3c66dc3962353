"""The command line: parse arguments, call one library function, print."""

from netmine.cli.app import main

__all__ = ["main"]
