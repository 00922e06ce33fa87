import numpy as np
import pytest

from conftest import IS_TRIANGLE, SHAPES, TRIANGLE
from systolix import estimate, lite


def evaluate(interpreter, inputs):
    """What an evaluation script for TFLite does."""
    interpreter.allocate_tensors()
    for details, array in zip(interpreter.get_input_details(), inputs, strict=True):
        interpreter.set_tensor(details["index"], array)
    interpreter.invoke()
    return [interpreter.get_tensor(out["index"]) for out in interpreter.get_output_details()]


def test_models_of_every_operator_give_tflites_results(cases):
    exact = {
        n: case for n, case in cases.items() if case.outputs and "approximate" not in case.tags
    }
    assert len(exact) > 500
    for name, case in exact.items():
        rounding = "litert" if "litert" in case.tags else "double"
        interpreter = lite.Interpreter(model_content=case.model, rounding=rounding)
        for actual, expected in zip(evaluate(interpreter, case.inputs), case.outputs, strict=True):
            np.testing.assert_array_equal(actual, expected, name, strict=True)


@pytest.mark.parametrize("engine", ["reference", "isa", "rtl"])
def test_every_engine_serves(engine):
    interpreter = lite.Interpreter(str(SHAPES), engine=engine, target="tiny")
    assert evaluate(interpreter, [TRIANGLE])[0].tolist() == IS_TRIANGLE
    cycles = 0 if engine == "reference" else estimate(SHAPES, target="tiny")["cycles"]
    assert interpreter.cycles == cycles


def test_it_has_the_calls_and_keywords_of_current_litert():
    interpreter = lite.Interpreter(
        SHAPES,
        experimental_compress_quantization_zero_points=True,
        experimental_disable_delegate_node_fusion=True,
        experimental_force_delegate_node_profiling=True,
    )
    assert interpreter.num_subgraphs() == 1
    np.testing.assert_equal(
        interpreter._get_ops_details()[-1],
        {
            "index": 7,
            "op_name": "SOFTMAX",
            "inputs": [18],
            "outputs": [19],
            "operand_types": [np.int8],
            "result_types": [np.int8],
        },
    )
    with pytest.raises(ValueError, match="no subgraph 1"):
        interpreter.get_tensor_details(1)


def test_details_have_tflites_form():
    (details,) = lite.Interpreter(SHAPES).get_input_details()
    np.testing.assert_equal(
        details,
        {
            "name": "serving_default_image:0",
            "index": 0,
            "shape": [1, 32, 32, 1],
            "shape_signature": [1, 32, 32, 1],
            "dtype": np.int8,
            "quantization": (np.float32(1 / 255), -128),
            "quantization_parameters": {
                "scales": [np.float32(1 / 255)],
                "zero_points": [-128],
                "quantized_dimension": 0,
            },
            "sparsity_parameters": {},
        },
    )


def test_tensor_gives_the_buffers_themselves():
    interpreter = lite.Interpreter(SHAPES)
    interpreter.allocate_tensors()
    interpreter.tensor(0)()[0] = TRIANGLE[0]
    interpreter.invoke()
    assert interpreter.tensor(19)().tolist() == IS_TRIANGLE
    assert interpreter.get_tensor(3).shape == (5, 48)


def test_a_signature_runner_resizes_its_inputs(images):
    interpreter = lite.Interpreter(SHAPES)
    assert interpreter.get_signature_list() == {
        "serving_default": {"inputs": ["image"], "outputs": ["output_0"]}
    }
    runner = interpreter.get_signature_runner()
    assert runner(image=TRIANGLE)["output_0"].tolist() == IS_TRIANGLE
    one_by_one = [runner(image=image[None])["output_0"][0].tolist() for image in images]
    assert runner(image=images)["output_0"].tolist() == one_by_one
    assert runner.get_output_details()["output_0"]["shape"].tolist() == [7, 5]


def test_other_tensors_are_there_only_if_preserved():
    def features(**options):
        interpreter = lite.Interpreter(SHAPES, **options)
        evaluate(interpreter, [TRIANGLE])
        return interpreter.get_tensor(17)

    expected = features(experimental_preserve_all_tensors=True)
    assert expected.shape == (1, 48)
    assert np.array_equal(features(experimental_preserve_all_tensors=True, engine="isa"), expected)
    with pytest.raises(ValueError, match="experimental_preserve_all_tensors"):
        features()


def test_mistakes_raise_what_tflite_raises():
    interpreter = lite.Interpreter(SHAPES)
    with pytest.raises(RuntimeError, match="allocate_tensors"):
        interpreter.invoke()
    with pytest.raises(RuntimeError, match=r"takes \[1, 32, 32, 1\]"):
        interpreter.resize_tensor_input(0, [1, 64, 32, 1], strict=True)
    interpreter.allocate_tensors()
    with pytest.raises(ValueError, match="float32"):
        interpreter.set_tensor(0, TRIANGLE.astype(np.float32))
    with pytest.raises(ValueError, match="shape"):
        interpreter.set_tensor(0, np.concatenate([TRIANGLE, TRIANGLE]))
    with pytest.raises(ValueError, match="serving_default"):
        interpreter.get_signature_runner("other")
    with pytest.raises(ValueError, match="takes"):
        interpreter.get_signature_runner()(picture=TRIANGLE)


def test_the_calls_agree_with_tensorflows_own(cases):
    tf = pytest.importorskip("tensorflow")
    resolver = tf.lite.experimental.OpResolverType.BUILTIN_REF
    for case in (cases[name] for name in cases if name.startswith(("keras/", "ADD/", "SPLIT/"))):
        try:
            tf.lite.Interpreter(model_content=case.model, experimental_op_resolver_type=resolver)
        except ValueError as error:
            assert "Didn't find op" in str(error)  # its reference resolver lacks ELU
            continue
        ours, theirs = (
            module.Interpreter(model_content=case.model, experimental_op_resolver_type=resolver)
            for module in (lite, tf.lite)
        )
        stored = ours.get_tensor_details()
        np.testing.assert_equal(stored, theirs.get_tensor_details()[: len(stored)])
        np.testing.assert_equal(evaluate(ours, case.inputs), evaluate(theirs, case.inputs))
        for call in (
            "get_input_details",
            "get_output_details",
            "get_signature_list",
            "_get_ops_details",
        ):
            np.testing.assert_equal(getattr(ours, call)(), getattr(theirs, call)())
