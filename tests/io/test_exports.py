"""Files as R, pandas, spreadsheets and chemical databases export them."""

import numpy as np
import openpyxl
import pandas as pd
import pytest
from rdkit import Chem

import netmine as nm
from tests.io.helpers import edges, noted, plain

PATH = {(5, 6), (6, 7), (7, 9)}


@pytest.mark.parametrize(
    "text",
    [
        '"V1" "V2"\n"1" 5 6\n"2" 6 7\n"3" 7 9\n',
        "person\tfriend\n1\t5\t6\n2\t6\t7\n4\t7\t9\n",
        '"","V1","V2"\n"1",5,6\n"2",6,7\n"3",7,9\n',
        ",0,1\n0,5,6\n1,6,7\n2,7,9\n",
        ",person,friend\n2,5,6\n0,6,7\n0,7,9\n",
        ",Unnamed: 0,person,friend\n0,0,5,6\n1,1,6,7\n2,2,7,9\n",
    ],
)
def test_row_numbers_are_no_endpoints(file, text):
    assert edges(nm.read_graph(file(text))) == PATH


def test_a_title_above_rising_sources_is_no_header(file):
    assert edges(nm.read_graph(file("My friends\n1 2 5\n2 3 1\n"))) == {(1, 2, 5), (2, 3, 1)}


@pytest.mark.parametrize("unit", [1, 10**3, 10**6, 10**9])
def test_unix_times_in_any_unit_are_no_weights(file, unit):
    graph = nm.read_graph(file(f"1 2 {1600000000 * unit + 1}\n"))
    assert graph.weights is None and graph.events["time"].tolist() == [1600000000 * unit + 1]


def test_the_relations_of_chembl_stay_as_written(file):
    db = nm.read_database(file("Smiles;Relation\nCCO;'='\nCCN;'>'\n"))
    assert db.table["Relation"].tolist() == ["'='", "'>'"]


@pytest.mark.parametrize("corner", ['"",', ""])
@pytest.mark.parametrize(("size", "most"), [(3, 1), (4, 9), (12, 1), (40, 9)])
def test_a_matrix_from_r_has_numbered_rows(file, corner, size, most):
    matrix = np.random.default_rng(size).integers(0, most + 1, (size, size))
    np.fill_diagonal(matrix, 0)
    header = corner + ",".join(f'"V{i + 1}"' for i in range(size))
    rows = [f'"{i}",' + ",".join(map(str, row)) for i, row in enumerate(matrix, 1)]
    graph = nm.read_graph(file("\n".join([header, *rows])), directed=True)
    assert {edge[:2] for edge in edges(graph)} == set(map(tuple, np.argwhere(matrix) + 1))


def test_a_two_mode_table_with_numbered_rows_is_no_edge_list(file):
    with pytest.raises(nm.InputError, match="two-mode"):
        nm.read_graph(file("person,E1,E2,E3\n1,1,0,1\n2,0,1,1\n3,1,1,0\n4,0,0,1\n5,1,0,0\n"))


@pytest.mark.parametrize(
    ("text", "ends"),
    [
        ("year,seller,buyer\n2020,DE,FR\n2021,FR,IT\n", ("seller", "buyer")),
        ("2020-01-01,Ann,Bob\n2020-01-02,Bob,Eve\n", ("column2", "column3")),
        ("Ann likes Bob\nEve knows Ann\n", ("column1", "column3")),
        ("1385982020 4 6\n1385982040 6 9\n", ("column2", "column3")),
    ],
)
def test_endpoints_that_do_not_come_first_are_asked_for(file, text, ends):
    with pytest.raises(nm.InputError, match="endpoints="):
        nm.read_graph(file(text))
    assert nm.read_graph(file(text), endpoints=ends).n_nodes == 3


def test_ratings_that_equal_ids_do_not_move_the_endpoints(file):
    assert edges(nm.read_graph(file("10 1 2\n11 2 1\n"))) == {(1, 10, 2), (11, 2, 1)}


@pytest.mark.parametrize(
    ("table", "ages"),
    [
        (",person,age\n0,3,30\n1,2,20\n2,1,10\n", [10, 20, 30]),
        ('"","person","age"\n"1",3,30\n"2",1,10\n"3",2,20\n', [10, 20, 30]),
        (",group,age\n1,2,10\n2,1,20\n3,2,30\n", [10, 20, 30]),
    ],
)
def test_a_node_table_is_not_joined_on_its_row_numbers(file, table, ages):
    graph = nm.read_graph(file("1 2\n2 3\n"), nodes=file(table, "nodes.csv"))
    assert graph.nodes["age"].sort_index().tolist() == ages


@pytest.mark.parametrize("separator", ",; \t")
def test_the_bare_na_of_r_is_missing(file, separator):
    table = '"id"|"land"|"ok"\n1|"NA"|TRUE\n2|NA|NA\n3|"a ""NA"""|FALSE\n'.replace("|", separator)
    graph = nm.read_graph(file("1 2\n2 3\n"), nodes=file(table, "nodes.csv"))
    assert plain(graph.nodes["land"]) == ["NA", None, 'a "NA"']
    assert plain(graph.nodes["ok"]) == [True, None, False]
    with pytest.raises(nm.InputError, match="line 3: the target is missing"):
        nm.read_graph(file('"from"|"to"\n1|2\n2|NA\n'.replace("|", separator)))
    assert nm.read_graph(file('"from"|"to"\nEU|NA\n'.replace("|", separator))).n_nodes == 2


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("from,to\n1,#N/A\n2,#N/A\n", "'#N/A' are nodes"),
        ("from,to\n1.23457E+17,5\n", "rounded"),
        ("from,to\n99999,1e+05\n", "rounded"),
        ("1 2\n2 3\n#3 4\n4 1\n", "because of '#3'"),
        ("# Nodes: 5 Edges: 20\n1 2\n", "truncated"),
        ("Ann Lee Bob\nBob Cy\nCy Di\nDi Bob\n", "'Ann Lee Bob'"),
    ],
)
def test_signs_of_damage_are_noted(file, text, note):
    assert noted(nm.read_graph(file(text)), note)


def test_stray_quotes_swallow_no_rows(file):
    with pytest.raises(nm.InputError, match="line 2: a quote"):
        nm.read_graph(file('from\tto\ttext\na\tb\t"so\nb\tc\tx\nc\td\tthen"\n'))
    assert nm.read_graph(file('from\tto\ttext\na\tb\t"two\nlines"\nb\tc\tx\n')).n_edges == 2


def test_other_columns_show_the_decimal_mark(file):
    chembl = file('"Smiles";"AlogP";"Value"\n"CCO";"1.31";"5.301"\n')
    assert nm.read_database(chembl, "Value").targets.tolist() == [5.301]
    with pytest.raises(nm.InputError, match="decimal="):
        nm.read_graph(file("from\tto\tweight\tshare\na\tb\t1.234\t0,5\n"))


@pytest.mark.parametrize(
    "cells", [["1.5", ">10", ">10", "2.5"], [*map(str, range(20)), *[">100"] * 30]]
)
def test_censored_measurements_do_not_become_classes(file, cells):
    with pytest.raises(nm.InputError, match=r"'>100?' is not a number"):
        nm.read_database(file("smiles,y\n" + "".join(f"CC,{cell}\n" for cell in cells)))
    with pytest.raises(nm.InputError, match="is not a number"):
        nm.read_database(pd.DataFrame({"smiles": "CC", "y": cells}))


def test_rejected_rows_do_not_retype_columns(file):
    pubchem = file("TAG,SMILES,IC50\nRESULT_TYPE,,FLOAT\n1,CCO,1.5\n2,CCN,\n")
    with pytest.warns(UserWarning, match="1 of 3 rows"):
        db = nm.read_database(pubchem)
    assert plain(db.table["IC50"]) == [1.5, None] and db.table["TAG"].tolist() == [1, 2]
    assert db.rejected["IC50"].tolist() == ["FLOAT"]


def test_no_field_of_an_sdf_record_replaces_another(file):
    block = "title" + Chem.MolToMolBlock(Chem.MolFromSmiles("CCO"))
    fields = "> <name>\nethanol\n\n> <CAS>\na\n\n> <CAS>\nb\n\n$$$$\n"
    row = nm.read_database(file(block + fields, "a.sdf")).table.iloc[0]
    assert row[["name", "name_2", "CAS", "CAS_2"]].tolist() == ["title", "ethanol", "a", "b"]


def test_a_smi_file_may_have_the_names_first(file):
    table = nm.read_database(file("702\tCCO\n241\tc1ccccc1\n", "a.smi")).table
    assert table[["name", "smiles"]].to_numpy().tolist() == [["702", "CCO"], ["241", "c1ccccc1"]]


@pytest.mark.parametrize(
    "text", ["0 1 1\n1 0 1\n2 1 0\n", "Candidates\nfrom,to,weight\n0,1,?\n1,0,\n2,1,\n"]
)
def test_only_two_columns_of_pairs_count(file, cli, tmp_path, text):
    out = tmp_path / "scores.csv"
    shown = cli("links", "karate", "--pairs", file(text), "--method", "jaccard", "-o", out)
    assert set(pd.read_csv(out).set_index(["source", "target"]).index) == {(0, 1), (1, 0), (2, 1)}
    assert ("Skipped the title" in shown.output) == text.startswith("Candidates")


def test_text_in_a_workbook_does_not_change_its_numbers(tmp_path):
    book = openpyxl.Workbook()
    for row in [["from", "to", "weight"], [1, 2, 1.234], [1, 3, "1,5"]]:
        book.active.append(row)
    book.save(path := tmp_path / "a.xlsx")
    with pytest.raises(nm.InputError, match=r"line 3.*decimal="):
        nm.read_graph(path)
    assert edges(nm.read_graph(path, decimal=",")) == {(1, 2, 1.234), (1, 3, 1.5)}


@pytest.mark.parametrize("name", ["a.sif", "a.adjlist", "a.col"])
def test_foreign_formats_do_not_pass_for_edge_lists(file, name):
    path = file("1 5 2\n2 5 3\n", name)
    with pytest.raises(nm.InputError, match="does not read"):
        nm.read_graph(path)
    assert nm.read_graph(path, format="edgelist").n_edges == 2
