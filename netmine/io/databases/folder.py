"""A folder or zip archive: a TU dataset, or a file for each graph."""

import re
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from netmine.core import GraphDatabase
from netmine.core.errors import InputError, check_choice, some
from netmine.core.progress import tracked
from netmine.io.databases import collection, sdf, tu
from netmine.io.formats import FOLDERS, FORMATS, TABLES, named_by
from netmine.io.options import Options
from netmine.io.source import Source

_PROSE = re.compile(r"readme|licen[cs]e|citation|changelog|notes?\b", re.I)

Member = tuple[Source, dict[str, Any]]  # a file, and what is known about its graph


def read(
    files: dict[str, Source], options: Options, path: object, lists: list[str] | None = None
) -> GraphDatabase:
    """`lists` names the CXL files to follow; by default, all that are there."""
    check_choice("format", options.format, [None, *FOLDERS, *FORMATS])
    if options.format == "tu" or (not options.format and not lists and tu.datasets_in(files)):
        return tu.read(files, options, path)
    lists = lists or [name for name, source in files.items() if source.suffix == ".cxl"]
    members, notes = (_listed(files, lists), []) if lists else _found(files, options, path)
    names = [_format(source, options) or "edgelist" for source, _ in members]
    if set(names) == {"sdf"}:
        options.allow(FORMATS["sdf"].options, "a folder of molecules", path)
        database = sdf.read_files([source for source, _ in members], options)
        return replace(database, notes=(*notes, *database.notes))
    options.allow(collection.OPTIONS, "a folder of graphs", path)
    networks = []
    pairs = zip(members, names, strict=True)
    for (source, about), name in tracked(pairs, len(members), "Reading files"):
        if FORMATS[name].holds_database:
            raise source.error("this file is a database of its own. Read it alone.")
        found = FORMATS[name].read(source, options)
        for network in found if isinstance(found, list) else [found]:
            network.about = {"name": PurePosixPath(source.base).stem, **network.about, **about}
            networks.append(network)
    database = collection.database_of(networks, options, path)
    return replace(database, notes=(*notes, *database.notes))


def _format(source: Source, options: Options) -> str | None:
    return options.format if options.format in FORMATS else named_by(source.suffix)


def _listed(files: dict[str, Source], lists: list[str]) -> list[Member]:
    return [
        (source, {"file": source.base, **about, "split": PurePosixPath(files[name].base).stem})
        for name in lists
        for source, about in collection.listed_in(name, files)
    ]


def _found(
    files: dict[str, Source], options: Options, path: object
) -> tuple[list[Member], list[str]]:
    """Take the files in a graph format or, if there are none, the tables."""
    named = {name: named_by(source.suffix) for name, source in files.items()}
    chosen = [name for name in files if named[name] and options.format in (None, named[name])]
    if any(named[name] != "json" for name in chosen):  # then JSON is likely about the dataset
        chosen = [name for name in chosen if named[name] != "json"]
    chosen = chosen or [
        name
        for name, source in files.items()
        if (options.format or source.suffix in (*TABLES, ".txt")) and not _PROSE.search(source.base)
    ]
    if not chosen:
        raise InputError(
            f"it holds no graphs (its files: {some(files, 5)}). Give a folder with a TU dataset "
            "or a file for each graph, and format= if their names do not tell.",
            file=path,
        )
    folders = {name: PurePosixPath(name).parent.name for name in chosen}
    several = len(set(folders.values())) > 1
    members = [
        (files[name], {"file": name} | ({"folder": folders[name]} if several else {}))
        for name in chosen
    ]
    skipped = [name for name in files if name not in folders]
    return members, [f"Skipped the files {some(skipped, 5)}."] if skipped else []
