"""SMILES fragments as patterns. An atom's code has fields that a fragment may leave open."""

import re
from typing import Any

import numpy as np

from netmine.core.arrays import Array
from netmine.core.errors import InputError
from netmine.core.graph import Graph

ELEMENT, CHARGE, AROMATIC = 0x7FFFFF, 0xFF << 23, 1 << 31  # the fields of a node's label

BONDS = {"single", "double", "triple", "aromatic", "dative"}

_ATOM = re.compile(r"([A-Z][a-z]*)(?:([+-])(\d{0,2}))?")


def is_fragment(pattern: Any) -> bool:
    return isinstance(pattern, str) or hasattr(pattern, "GetAtoms")


def atom_codes(graph: Graph) -> Array:
    """Return each node's element, charge and whether it has an aromatic bond."""
    if graph.node_labels is None:
        return np.zeros(graph.n_nodes, np.int64)
    codes = np.array([_label_code(label) for label in graph.node_labels.values], np.int64)
    codes = codes[graph.node_labels.codes]
    if graph.edge_labels is not None:
        aromatic = np.array([label == "aromatic" for label in graph.edge_labels.values], bool)
        codes[graph.indices[aromatic[graph.edge_labels.codes]]] |= AROMATIC
    return codes


def read_fragment(fragment: Any) -> tuple[Graph, Array]:
    """Return a fragment's graph, and the fields that matter for each atom.

    An uncharged atom matches any charge, and `*` any atom. Only an aromatic atom without an
    aromatic bond in the fragment, as in `cO`, must be asked to be aromatic.
    """
    written = _with_nitro_attached(_parsed(fragment))
    charged = [atom.GetFormalCharge() != 0 for atom in written.GetAtoms()]
    molecule = _perceived(written)
    atoms = [atom for atom in molecule.GetAtoms() if atom.GetAtomicNum() != 1]
    if molecule.GetNumAtoms() and not atoms:
        raise InputError("Hydrogens are not nodes, so a fragment needs another atom.")
    position = {atom.GetIdx(): index for index, atom in enumerate(atoms)}
    bonds = {
        (position[first], position[second]): str(bond.GetBondType()).lower()
        for bond in molecule.GetBonds()
        if (first := bond.GetBeginAtomIdx()) in position
        and (second := bond.GetEndAtomIdx()) in position
    }
    labels = [f"{atom.GetSymbol()}{atom.GetFormalCharge():+d}" for atom in atoms]
    fields = [
        (ELEMENT if atom.GetAtomicNum() else 0)
        | (CHARGE if charged[atom.GetIdx()] else 0)
        | (AROMATIC if atom.GetIsAromatic() else 0)
        for atom in atoms
    ]
    graph = Graph.from_edges(
        list(bonds), len(atoms), node_labels=labels, edge_labels=list(bonds.values()) or None
    )
    return graph, np.array(fields, np.int64)


def _parsed(fragment: Any) -> Any:
    from rdkit import Chem, rdBase

    if isinstance(fragment, str):
        fragment = fragment.strip()
        readable = fragment.isascii() and len(fragment.split()) == 1
        with rdBase.BlockLogs():
            written = Chem.MolFromSmiles(fragment, sanitize=False) if readable else None
        if written is None:
            raise InputError(f"The pattern {fragment!r} is not valid SMILES. SMARTS is not read.")
    else:
        written = fragment
    if any(part.HasQuery() for part in (*written.GetAtoms(), *written.GetBonds())):
        raise InputError("The pattern holds SMARTS queries. Write it as a SMILES fragment.")
    return written


def _perceived(written: Any) -> Any:
    """Perceive aromaticity as for a whole molecule, or else take the fragment as written."""
    from rdkit import Chem, rdBase

    molecule, steps = Chem.Mol(written), Chem.SanitizeFlags
    with rdBase.BlockLogs():
        if not Chem.SanitizeMol(molecule, catchErrors=True):
            return molecule
        tolerant = steps.SANITIZE_CLEANUP | steps.SANITIZE_SYMMRINGS | steps.SANITIZE_SETAROMATICITY
        Chem.SanitizeMol(written, tolerant, catchErrors=True)
    for bond in written.GetBonds():
        leaves_ring = bond.GetBeginAtom().IsInRing() or bond.GetEndAtom().IsInRing()
        if bond.GetIsAromatic() and leaves_ring and not bond.IsInRing():
            bond.SetBondType(Chem.BondType.SINGLE)
    return written


def _with_nitro_attached(written: Any) -> Any:
    """Read N(=O)=O as *N(=O)=O: only then does RDKit give it the bonds that molecules have."""
    from rdkit import Chem

    molecule = Chem.RWMol(written)
    for atom in written.GetAtoms():
        around = [(b.GetOtherAtom(atom).GetSymbol(), str(b.GetBondType())) for b in atom.GetBonds()]
        if atom.GetSymbol() == "N" and around == [("O", "DOUBLE")] * 2:
            molecule.AddBond(atom.GetIdx(), molecule.AddAtom(Chem.Atom(0)), Chem.BondType.SINGLE)
    return molecule.GetMol()


def _label_code(label: Any) -> int:
    atom = _ATOM.fullmatch(str(label).replace("*", "Any"))
    if atom is None:
        return 0
    symbol, sign, size = atom.groups()
    charge = int(sign + (size or "1")) if sign else 0
    return int(symbol, 36) & ELEMENT | (charge & 0xFF) << 23
