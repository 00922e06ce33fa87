import pickle
import shutil
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import systolix
from conftest import IS_TRIANGLE, ROOT, SHAPES, TRIANGLE


@pytest.mark.parametrize("engine", ["reference", "isa", "rtl", "systemc"])
def test_every_engine_sees_the_triangle(engine):
    (scores,) = systolix.run(SHAPES, TRIANGLE, engine=engine, target="tiny")
    assert scores.dtype == np.int8
    assert scores.tolist() == IS_TRIANGLE


def test_a_saved_program_runs_in_the_estimated_cycles(tmp_path):
    systolix.compile(SHAPES, target="tiny").save(tmp_path / "a b.sxb")
    program = systolix.Program.load(tmp_path / "a b.sxb")
    assert program.inputs == [
        systolix.Tensor("image", np.dtype("int8"), (1, 32, 32, 1), np.float32(1 / 255), -128)
    ]
    session = systolix.Session(program, engine="rtl")
    assert session.run({"image": TRIANGLE})[0].tolist() == IS_TRIANGLE
    assert session.cycles == systolix.estimate(program)["cycles"]
    assert session.cycles == systolix.estimate(str(tmp_path / "a b.sxb"))["cycles"]
    slower = systolix.estimate(program, settings={"memory.latency_cycles": 400})
    assert slower["cycles"] > session.cycles


def test_a_program_survives_as_bytes_and_as_a_pickle(tmp_path):
    program = systolix.compile(bytearray(SHAPES.read_bytes()), target="tiny")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(program.save, [tmp_path / "a.sxb"] * 100))
    for copy in (pickle.loads(pickle.dumps(program)), (tmp_path / "a.sxb").read_bytes()):
        assert systolix.estimate(copy) == systolix.estimate(program)


def test_results_have_the_keys_that_their_types_name():
    assert systolix.Estimate.__annotations__.keys() <= systolix.estimate(SHAPES).keys()
    verification = systolix.verify(SHAPES, TRIANGLE, target="tiny", check_cycles=True)
    assert systolix.Verification.__annotations__.keys() <= verification.keys()
    assert [check["engine"] for check in verification["comparisons"]] == ["rtl", "isa"]


def test_verify_raises_where_the_rtl_is_wrong(tmp_path):
    rtl = shutil.copytree(ROOT / "rtl", tmp_path / "rtl")
    text = (rtl / "sx_cell.sv").read_text()
    (rtl / "sx_cell.sv").write_text(text.replace("operand_q * weight_q", "operand_q + weight_q"))
    with pytest.raises(systolix.RunError, match=r"operator 0 \(CONV_2D\)") as raised:
        systolix.verify(SHAPES, target="tiny", rtl=rtl)
    assert raised.value.code == "mismatch"


@pytest.mark.parametrize("engine", ["reference", "isa", "rtl", "systemc"])
def test_a_stack_gives_what_its_samples_give(engine, images):
    model = systolix.Model(SHAPES.read_bytes(), cut_at=[17])
    expected = [systolix.run(model, image, engine="reference")[0] for image in images]
    (stacked,) = systolix.run(model, images, engine=engine, target="tiny")
    assert stacked.shape == (7, 48)
    assert stacked.tolist() == np.concatenate(expected).tolist()


def test_threads_share_a_session(images):
    session = systolix.Session(systolix.Model(SHAPES, cut_at=[17]))
    with ThreadPoolExecutor(4) as pool:
        results = [outputs[0] for outputs in pool.map(session.run, np.tile(images, (9, 1, 1, 1)))]
    assert np.concatenate(results).tolist() == session.run(images)[0].tolist() * 9


def test_arrays_may_lie_in_memory_in_any_way(cases):
    model = systolix.Model(SHAPES, cut_at=[12])
    expected = systolix.run(model, TRIANGLE)[0]
    for array in (np.asfortranarray(TRIANGLE), TRIANGLE[:, ::-1].copy()[:, ::-1], TRIANGLE[0]):
        assert np.array_equal(systolix.run(model, array)[0], expected)
    case = next(case for case in cases.values() if [x.dtype for x in case.inputs] == ["float32"])
    assert np.array_equal(
        systolix.run(case.model, case.inputs[0].astype(">f4"))[0], case.outputs[0]
    )


def test_a_shape_is_given_in_order_by_name_or_by_index():
    for shape in ((2, 40, 48, 1), {0: (2, 40, 48, 1)}, {"image": np.array([2, 40, 48, 1])}):
        assert systolix.Model(SHAPES, shape=shape).outputs[0].shape == (2, 5)


@pytest.mark.parametrize(
    ("call", "code", "message"),
    [
        (lambda: systolix.compile("absent.tflite"), "cannot-read", "absent.tflite"),
        (lambda: systolix.compile(b"no model"), "not-tflite", ""),
        (lambda: systolix.compile(SHAPES, settings={"array.rows": 3}), "bad-target", "rows"),
        (lambda: systolix.Model(SHAPES, rounding="up"), "usage", "litert"),
        (lambda: systolix.run(SHAPES, TRIANGLE, engine="gpu"), "usage", "systemc"),
        (lambda: systolix.run(SHAPES, TRIANGLE / 2), "bad-input", "float64.*quantize"),
        (lambda: systolix.run(SHAPES, TRIANGLE[:, :5]), "bad-input", r"\[1,5,32,1\]"),
        (lambda: systolix.run(SHAPES, TRIANGLE[:0]), "bad-input", r"\[0,32,32,1\]"),
        (lambda: systolix.run(SHAPES, [TRIANGLE] * 2), "bad-input", "numpy.stack"),
        (lambda: systolix.run(SHAPES, {"x": TRIANGLE}), "bad-input", "'image'"),
        (lambda: systolix.run(SHAPES, []), "bad-input", "takes 1 input, not 0"),
        (lambda: systolix.run(SHAPES, "x.npy"), "bad-input", "has type str"),
        (lambda: systolix.run(SHAPES, {1: TRIANGLE}), "bad-input", "no input 1"),
        (lambda: systolix.compile(None), "usage", "not a NoneType"),
        (lambda: systolix.verify(SHAPES, seed=-1), "usage", "seed"),
        (lambda: systolix.verify(SHAPES, engine="isa", stalls=1), "usage", "stalls"),
        (lambda: systolix.verify(SHAPES, TRIANGLE[[0, 0]], engine="isa"), "bad-input", "not 2"),
        (lambda: systolix.Session(SHAPES, engine="reference", target="x"), "bad-target", "'x'"),
        (lambda: systolix.run(SHAPES, [None]), "bad-input", "object"),
        (lambda: systolix.Session(systolix.compile(SHAPES), engine="reference"), "usage", "model"),
    ],
)
def test_bad_input_is_an_exception_that_names_the_cause(call, code, message):
    with pytest.raises(systolix.UserError, match=message or None) as raised:
        call()
    assert pickle.loads(pickle.dumps(raised.value)).code == code


@pytest.mark.parametrize("engine", ["rtl", "systemc"])
def test_another_thread_runs_during_a_run_and_can_interrupt_it(engine):
    session = systolix.Session(SHAPES, engine=engine, target="tiny")
    session.run(TRIANGLE)
    # If the run kept the GIL or missed the signal, this test would time out.
    endless = np.zeros((100_000, 32, 32, 1), np.int8)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.5, signal.raise_signal, [signal.SIGINT]).start()
        session.run(endless)
    assert session.run(TRIANGLE)[0].tolist() == IS_TRIANGLE


def test_arrays_that_could_trade_places_need_keys(cases):
    case = next(
        case
        for name, case in cases.items()
        if name.startswith("SUB") and [x.shape for x in case.inputs] == [case.outputs[0].shape] * 2
    )
    session = systolix.Session(case.model)
    first, second = case.inputs
    for call in session.run, lambda inputs: systolix.verify(case.model, inputs, engine="isa"):
        with pytest.raises(systolix.UserError, match="{0: ARRAY, 1: ARRAY}"):
            call([first, second])
    for inputs in {1: second, 0: first}, {session.inputs[1].name: second, np.int64(0): first}:
        assert np.array_equal(session.run(inputs)[0], case.outputs[0])
