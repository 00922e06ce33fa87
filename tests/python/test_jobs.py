import html
import pickle
import re

import numpy as np
import pytest

import systolix
from conftest import SHAPES, TRIANGLE


def test_inspect_describes_a_file_or_bytes():
    found = systolix.inspect(SHAPES)
    assert systolix.Inspection.__annotations__.keys() <= found.keys()
    assert found["subgraphs"][0]["operators"][-1]["runs_on"] == "vector"
    narrow = systolix.inspect(SHAPES, target="tiny")
    assert narrow["subgraphs"][0]["operators"][-1]["runs_on"] == "host"
    cut = systolix.inspect(SHAPES.read_bytes(), cut_at=17)
    assert cut["subgraphs"][0]["operators"][-1]["runs_on"] == "unused"


def test_explore_chooses_a_target_that_compiles_to_its_cycles(tmp_path):
    found = systolix.explore(SHAPES, vary={"array": ["4x4", "8x8"], "banks": 4}, fit="LFE5U-85F")
    found = pickle.loads(pickle.dumps(found))
    assert len(found["points"]) == 3
    found.save_target(tmp_path / "best.yaml")
    best = systolix.estimate(SHAPES, target=tmp_path / "best.yaml")
    assert best["cycles"] == found["best"]["cycles"]
    assert "Pareto front" in found._repr_html_()


def test_explore_keeps_its_points_when_none_meets_the_goal(tmp_path):
    models = [systolix.Model(SHAPES, cut_at=tensor) for tensor in (18, 12)]
    found = systolix.explore(models, vary={"on_chip_kib": [64, 128]}, max_latency=1e-6)
    assert found["best"] is None
    assert [len(point["model_cycles"]) for point in found["points"]] == [2, 2]
    with pytest.raises(systolix.UserError, match="the fastest takes"):
        found.save_target(tmp_path / "best.yaml")


def test_work_on_the_host_gives_no_rate_and_meets_no_latency(tmp_path):
    estimate = systolix.estimate(SHAPES, target="tiny")
    assert estimate["inferences_per_second"] is None
    assert [step["elements"] for step in estimate["host_steps"]] == [5]
    found = systolix.explore(SHAPES, target="tiny", vary={"clock_mhz": 100}, max_latency=1000)
    with pytest.raises(systolix.UserError, match="SOFTMAX"):
        found.save_target(tmp_path / "best.yaml")


def test_a_notebook_shows_the_report_in_a_frame(tmp_path):
    page = systolix.report(SHAPES, target="tiny")
    assert f'"cycles":{systolix.estimate(SHAPES, target="tiny")["cycles"]}' in page.html
    framed = re.fullmatch(r'<iframe [^<>]*srcdoc="([^"<>]*)"[^<>]*></iframe>', page._repr_html_())
    assert html.unescape(framed[1]) == page.html
    page.save(tmp_path / "page.html")
    assert (tmp_path / "page.html").read_text() == page.html


def test_exports_keep_edits_and_the_files_that_they_read(tmp_path):
    assert "pynq_z2.tcl" in systolix.export_rtl(tmp_path, target="zynq7020", board="pynq-z2")
    with pytest.raises(systolix.UserError, match="would overwrite the input"):
        systolix.export_rtl(tmp_path, target=tmp_path / "target.yaml", force=True)
    (tmp_path / "files.f").write_text("mine")
    with pytest.raises(systolix.UserError, match="`force=True`"):
        systolix.export_rtl(tmp_path)
    systolix.export_rtl(tmp_path, force=True)
    assert not (tmp_path / "pynq_z2.tcl").exists()


def test_a_program_is_exported_with_its_input(tmp_path):
    program = systolix.compile(SHAPES, target="tiny")
    systolix.export_c(program, tmp_path / "c", np.full_like(TRIANGLE, 0o123))
    assert (tmp_path / "c/sample.c").read_text().count(r"\123") >= TRIANGLE.size
    assert "sx_tb.sv" in systolix.export_testbench(program, tmp_path / "bench")


def test_random_graphs_are_verified_in_shards():
    def operators(**options):
        return systolix.verify_random(9, engine="isa", vary_target=True, **options)["operators"]

    assert operators(shard=(1, 2)) + operators(shard=(2, 2)) == operators() > 9
    keys = systolix.verify_random(1, target="tiny", check_cycles=True).keys()
    assert systolix.RandomVerification.__annotations__.keys() <= keys


def test_compile_dumps_its_stages(tmp_path):
    systolix.compile(SHAPES, dump_ir=tmp_path)
    assert "CONV_2D" in (tmp_path / "01-imported.txt").read_text()


def test_a_note_on_a_file_is_a_warning(tmp_path):
    (tmp_path / "net.csv").write_text("name, M, N, K\nfirst, 4, 4, 4, 2:4\n")
    with pytest.warns(UserWarning, match="net.csv"):
        systolix.Model(tmp_path / "net.csv")


@pytest.mark.parametrize(
    ("call", "option"),
    [
        (lambda: systolix.Model(SHAPES, shape={"other": (1, 32, 32, 1)}), "shape"),
        (lambda: systolix.Model(SHAPES, shape=(1, 32.5, 32, 1)), "shape"),
        (lambda: systolix.inspect(SHAPES, cut_at="nothing"), "cut_at"),
        (lambda: systolix.explore(SHAPES, vary={"axi_bits": [100]}), "vary"),
        (lambda: systolix.compile(SHAPES, settings={"array.rows": 3}), "settings"),
        (lambda: systolix.explore(SHAPES, max_latency=0), "max_latency"),
        (lambda: systolix.verify(SHAPES, engine="isa", check_cycles=True), "check_cycles"),
        (lambda: systolix.verify_random(3, shard=(0, 2)), "shard"),
        (lambda: systolix.export_rtl("unused", board="pynq-z2"), "target"),
    ],
)
def test_an_error_names_an_option_as_python_spells_it(call, option):
    with pytest.raises(systolix.UserError, match=f"`{option}`") as raised:
        call()
    assert not re.search("--[a-z]|::", str(raised.value))
