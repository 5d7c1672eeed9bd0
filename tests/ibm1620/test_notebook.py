"""`%%sps`, and the shipped notebook in a real kernel."""

import pytest

from ibm1620.notebook.magic import CellError, run_cell
from tests.support import ROOT

DOUBLER = "GO RNTY N-1\n SF N-1\n A N,N\n WNTY N-1\n H\nN DS 2\n DC 1,@\n DEND GO"


def test_a_cell_runs_and_keeps_its_program_and_machine():
    kept = {}
    output = run_cell("--type 21 --type 5 --program p --machine m --switch 2", DOUBLER, kept)
    assert kept["m"].core[kept["p"].symbols["N"]] == 2
    assert kept["m"].indicators[2]
    for shown in (repr(output), output._repr_html_()):
        assert kept["m"].paper in shown
        assert "halted (at 00450, cell:6)" in shown
        assert "It did not read: 5" in shown


def test_a_cell_reads_cards_from_a_variable():
    source = "GO RACD A\n WACD A\n H\nA DAS 80\n DEND GO"
    output = run_cell("--cards deck", source, {"deck": ["HELLO"]})
    assert output.machine.punch.stacker == ["HELLO".ljust(80)]


def test_a_cell_says_what_it_needs_to_go_on():
    assert "add --type KEYS" in repr(run_cell("", DOUBLER, {}))
    endless = run_cell("--limit 50", "GO B GO\n DEND GO", {})
    assert endless.machine.instructions == 50
    assert "still running after 50 steps" in repr(endless)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--tpye 1", "--tpye"),
        ("--type 'a", "no closing quotation"),
        ("--type X", "numeric read"),
        ("--machine 1a", "not a name"),
        ("--cards missing", "list of strings"),
        ("--model 3", "no Model 3"),
    ],
)
def test_a_wrong_option_is_explained(options, message):
    with pytest.raises(CellError, match=message):
        run_cell(options, DOUBLER, {})


@pytest.mark.slow
def test_the_shipped_notebook_runs_in_a_kernel(tmp_path, monkeypatch):
    import nbformat
    from nbclient import NotebookClient

    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    notebook = nbformat.read(ROOT / "docs" / "learner.ipynb", as_version=4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in cells)
    mistake = nbformat.v4.new_code_cell("%%sps\n B NOWHER\n DEND")
    mistake.metadata.tags = ["raises-exception"]
    notebook.cells.append(mistake)

    NotebookClient(notebook, timeout=60, resources={"metadata": {"path": ROOT}}).execute()

    shown = [output.data["text/html"] for cell in cells for output in cell.outputs]
    assert len(shown) == len(cells)
    assert "YOU WIN" in shown[1]
    assert "The board after 9 5 1 4" in shown[2]
    assert "drawing" in shown[-1]
    [error] = mistake.outputs
    assert error.traceback[0] == "cell:2:4: error[undefined-symbol]: NOWHER is not defined"
