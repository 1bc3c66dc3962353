"""RDKit molecules as graphs.

A call into RDKit costs about a microsecond, so asking for every atom and bond would take as long
as parsing. Bonds come as one matrix, and only the atoms that are not plain carbon are asked for.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np

from netmine.core.arrays import Array, offsets_of
from netmine.core.database import GraphDatabase
from netmine.core.errors import InputError
from netmine.core.graph import Graph
from netmine.core.labels import Labels
from netmine.core.progress import tracked
from netmine.core.runner import cut

_BOND_ORDERS = {"single": 1.0, "aromatic": 1.5, "double": 2.0, "triple": 3.0}
_MOST_ATOMS_FOR_MATRIX = 300
_BATCH = 128


class NoMolecule(InputError):
    """An item gives no molecule. The message is the reason."""


def molecule_of(item: Any) -> Any:
    """Return an RDKit molecule without hydrogen atoms, from one or from a SMILES string."""
    from rdkit import rdBase

    with rdBase.BlockLogs():
        try:
            return _parsed(item)
        except NoMolecule as reason:
            raise InputError(_complaint(item, reason)) from None


def _parsed(item: Any) -> Any:
    from rdkit import Chem

    return from_smiles(item) if isinstance(item, str) else sanitized(Chem.Mol(item))


def _complaint(item: Any, reason: object) -> str:
    if isinstance(item, str):
        return f"{item!r} is not valid SMILES ({reason}). Files go to read_graph or read_database."
    return f"This is no valid molecule ({reason})."


def from_smiles(text: str | None) -> Any:
    """Parse SMILES. RDKit alone would drop whatever follows a space, and accept a blank."""
    from rdkit import Chem

    words = (text or "").split(maxsplit=1)
    if not words:
        raise NoMolecule("the SMILES is blank")
    if len(words) > 1 and not (words[1][0] == words[1].rstrip()[-1] == "|"):  # CXSMILES
        raise NoMolecule("the SMILES has a space inside")
    molecule = Chem.MolFromSmiles(words[0], sanitize=False) if words[0].isascii() else None
    if molecule is None:
        raise NoMolecule("the SMILES cannot be parsed")
    return sanitized(molecule)


def sanitized(molecule: Any) -> Any:
    """Check valences and find aromatic rings, in place; return the molecule without hydrogens."""
    from rdkit import Chem

    try:
        Chem.SanitizeMol(molecule, _needed_steps())
    except (ValueError, RuntimeError) as error:
        raise NoMolecule(" ".join(str(error).split())) from None
    if molecule.GetNumHeavyAtoms() == molecule.GetNumAtoms():
        return molecule
    return Chem.RemoveAllHs(molecule)


@cache
def _needed_steps() -> int:
    """Leave out the steps of sanitising that bear only on geometry."""
    from rdkit import Chem

    names = ["SETCONJUGATION", "SETHYBRIDIZATION", "CLEANUPCHIRALITY", "CLEANUPATROPISOMERS"]
    return Chem.SANITIZE_ALL - sum(getattr(Chem, f"SANITIZE_{name}") for name in names)


def largest_fragment_of(molecule: Any) -> Any:
    """Return the connected part with the most atoms; their canonical SMILES break a tie."""
    from rdkit import Chem

    if len(Chem.GetMolFrags(molecule)) < 2:
        return molecule
    parts = Chem.GetMolFrags(molecule, asMols=True, sanitizeFrags=False)
    return max(parts, key=lambda part: (part.GetNumAtoms(), Chem.MolToSmiles(part, False)))


def database_of_molecules(items: Iterable[Any]) -> GraphDatabase:
    """Label nodes by element and charge ("C", "N+", "Fe+2"), and edges by bond type."""
    items = list(items)
    database, reasons = parse_molecules(items, _parsed)
    for position, reason in reasons.items():
        place = f"Molecule {position}: " if len(items) > 1 else ""
        raise InputError(place + _complaint(items[position], reason))
    return database


def parse_molecules(
    items: Sequence[Any], parse: Callable[[Any], Any], largest_fragment: bool = False
) -> tuple[GraphDatabase, dict[int, str]]:
    """Return the graphs, and by position the reason for each item that raised `NoMolecule`."""
    from rdkit import rdBase

    collector, reasons = _Collector(), {}
    # Doing one thing to a batch at a time keeps that part of RDKit in the processor's cache.
    batches = cut(len(items), cost=1, block_cost=_BATCH)
    with rdBase.BlockLogs():
        for batch in tracked(batches, len(batches), "Reading molecules"):
            molecules = []
            for position in batch:
                try:
                    molecules.append(parse(items[position]))
                except NoMolecule as reason:
                    reasons[position] = str(reason)
            collector.add(
                list(map(largest_fragment_of, molecules)) if largest_fragment else molecules
            )
    reading = {"molecules": True} | ({"largest_fragment": True} if largest_fragment else {})
    offsets = offsets_of(collector.sizes)
    return GraphDatabase(graph=collector.graph(), offsets=offsets, reading=reading), reasons


class _Collector:
    """The atoms and bonds of molecules so far. The molecules themselves are not kept."""

    def __init__(self) -> None:
        from rdkit import Chem

        self.bond_matrix = Chem.GetAdjacencyMatrix
        self.not_carbon = Chem.AtomFromSmarts("[!#6,!+0]")
        self.sizes: list[int] = []
        self.arc_counts: list[int] = []
        self.n_atoms = 0
        self.other_atoms: list[int] = []
        self.other_kinds: list[int] = []
        self.kinds = {("C", 0): 0}
        self.bond_orders = dict(_BOND_ORDERS)  # rarer types get negative numbers
        self.places: list[Array] = []  # of each molecule's arcs, in its flattened matrix
        self.orders: list[Array] = []

    def add(self, molecules: list[Any]) -> None:
        sizes, kinds = [molecule.GetNumAtoms() for molecule in molecules], self.kinds
        for molecule, size in zip(molecules, sizes, strict=True):
            # Not a substructure search, which swallows Ctrl-C and returns half an answer.
            others = molecule.GetAtomsMatchingQuery(self.not_carbon)
            for atom in map(others.__getitem__, range(len(others))):
                kind = atom.GetSymbol(), atom.GetFormalCharge()
                self.other_atoms.append(self.n_atoms + atom.GetIdx())
                self.other_kinds.append(kinds.setdefault(kind, len(kinds)))
            self.n_atoms += size
        if molecules:
            # Thousands of small arrays left among RDKit's would slow down its every allocation.
            places, orders = zip(*map(self._arcs, molecules, sizes), strict=True)
            self.places.append(np.concatenate(places))
            self.orders.append(np.concatenate(orders))
            self.arc_counts += map(len, places)
        self.sizes += sizes

    def _arcs(self, molecule: Any, size: int) -> tuple[Array, Array]:
        if 0 < size <= _MOST_ATOMS_FOR_MATRIX:
            matrix = self.bond_matrix(molecule, True, 0, True).ravel()
            places = (matrix != 0).nonzero()[0]
            if len(places) == 2 * molecule.GetNumBonds():  # dative and zero bonds leave gaps
                return places, matrix[places]
        arcs, orders = [], []
        for atom in map(molecule.GetAtomWithIdx, range(size)):
            for bond in atom.GetBonds():
                name = str(bond.GetBondType()).lower()
                arcs.append(atom.GetIdx() * size + bond.GetOtherAtomIdx(atom.GetIdx()))
                orders.append(self.bond_orders.setdefault(name, -len(self.bond_orders)))
        return np.array(arcs, np.int64), np.array(orders, np.float64)

    def graph(self) -> Graph:
        counts = self.arc_counts
        places = np.concatenate([np.empty(0, np.int64), *self.places])
        sources, targets = np.divmod(places, np.repeat(np.array(self.sizes, np.int64), counts))
        forward = np.flatnonzero(sources < targets)
        firsts = np.repeat(offsets_of(self.sizes)[:-1], counts)[forward]
        orders = Labels.of(np.concatenate([np.empty(0), *self.orders])[forward])
        names = {4.0: "quadruple"} | {order: name for name, order in self.bond_orders.items()}
        bonds = [names.get(order, f"order {order:g}") for order in orders.values.tolist()]
        kinds = np.zeros(self.n_atoms, np.int32)
        kinds[self.other_atoms] = self.other_kinds
        used, symbols = Labels.of(kinds), [_atom_label(*kind) for kind in self.kinds]
        return Graph.from_edges(
            np.column_stack([sources[forward] + firsts, targets[forward] + firsts]),
            self.n_atoms,
            node_labels=Labels.of([symbols[kind] for kind in used.values]).take(used.codes),
            edge_labels=Labels.of(bonds).take(orders.codes),
        )


def _atom_label(symbol: str, charge: int) -> str:
    return symbol + {0: "", 1: "+", -1: "-"}.get(charge, f"{charge:+d}")
