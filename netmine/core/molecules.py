"""RDKit molecules as graphs."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from netmine.core.arrays import offsets_of
from netmine.core.database import GraphDatabase
from netmine.core.errors import InputError
from netmine.core.graph import Graph


def molecule_of(item: Any) -> Any:
    """Return an RDKit molecule without hydrogen atoms, from one or from a SMILES string."""
    from rdkit import Chem, rdBase

    with rdBase.BlockLogs():
        molecule = Chem.MolFromSmiles(item) if isinstance(item, str) else item
        if molecule is None:
            raise InputError(f"{item!r} is not valid SMILES. Files go to read_graph.")
        return Chem.RemoveAllHs(molecule)


def database_of_molecules(items: Iterable[Any]) -> GraphDatabase:
    """Label nodes by element and charge ("C", "N+", "Fe+2"), and edges by bond type."""
    atoms: list[str] = []
    sizes, pairs, bonds = [], [], []
    for molecule in map(molecule_of, items):
        first = len(atoms)
        sizes.append(molecule.GetNumAtoms())
        for atom in molecule.GetAtoms():
            charge = atom.GetFormalCharge()
            suffix = {0: "", 1: "+", -1: "-"}.get(charge, f"{charge:+d}")
            atoms.append(atom.GetSymbol() + suffix)
        for bond in molecule.GetBonds():
            pairs.append((first + bond.GetBeginAtomIdx(), first + bond.GetEndAtomIdx()))
            bonds.append(str(bond.GetBondType()).lower())
    graph = Graph.from_edges(np.array(pairs), len(atoms), node_labels=atoms, edge_labels=bonds)
    return GraphDatabase(graph=graph, offsets=offsets_of(sizes), reading={"molecules": True})
