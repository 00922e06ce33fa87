"""Trains the example model on shapes that it draws itself, and quantizes it to int8.

Writes shapes.tflite, labels.txt and a sample input, triangle.npy, beside this file.
Needs `pip install tensorflow-cpu==2.19.1`.
"""

from collections.abc import Callable, Iterator
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Mask = NDArray[np.bool_]

FOLDER = Path(__file__).parent
SIZE = 32
SAMPLE = "triangle"


def polygon(x: Floats, y: Floats, sides: int) -> Mask:
    """The regular polygon whose corners lie on the unit circle."""
    sector = 2 * np.pi / sides
    from_normal = np.arctan2(y, x) % sector - sector / 2
    inside: Mask = np.hypot(x, y) * np.cos(from_normal) < np.cos(sector / 2)
    return inside


SHAPES: dict[str, Callable[[Floats, Floats], Mask]] = {
    "disc": lambda x, y: np.hypot(x, y) < 0.9,
    "ring": lambda x, y: abs(np.hypot(x, y) - 0.8) < 0.2,
    "triangle": lambda x, y: polygon(x, y, 3),
    "square": lambda x, y: polygon(x, y, 4),
    "cross": lambda x, y: (np.minimum(abs(x), abs(y)) < 0.22) & (np.hypot(x, y) < 1),
}
LABELS = list(SHAPES)


def draw(label: str, rng: np.random.Generator) -> Floats:
    """A noisy image in 0..1 of the shape, at a random place, size, angle and brightness."""
    rows, columns = np.indices((SIZE, SIZE)) - (SIZE - 1) / 2
    point = columns + 1j * rows - complex(*rng.uniform(-3, 3, 2))
    point *= np.exp(1j * rng.uniform(0, 2 * np.pi)) / rng.uniform(9, 13)
    image = 0.2 + rng.uniform(0.4, 0.7) * SHAPES[label](point.real, point.imag)
    noisy: Floats = np.clip(image + rng.normal(0, 0.08, image.shape), 0, 1)
    return noisy[..., None].astype(np.float32)


def draw_set(count: int, rng: np.random.Generator) -> tuple[Floats, NDArray[np.int64]]:
    classes = rng.integers(len(LABELS), size=count)
    return np.stack([draw(LABELS[index], rng) for index in classes]), classes


def make_model() -> keras.Model:
    layers = keras.layers

    def normalized(layer: keras.Layer) -> list[keras.Layer]:
        return [layer, layers.BatchNormalization(momentum=0.9), layers.ReLU()]

    return keras.Sequential(
        [
            keras.Input((SIZE, SIZE, 1)),
            *normalized(layers.Conv2D(16, 5, strides=2, padding="same", use_bias=False)),
            *normalized(layers.DepthwiseConv2D(3, padding="same", use_bias=False)),
            *normalized(layers.Conv2D(32, 1, use_bias=False)),
            layers.MaxPooling2D(),
            *normalized(layers.Conv2D(48, 3, use_bias=False)),
            layers.GlobalAveragePooling2D(),
            layers.Dense(len(LABELS), activation="softmax"),
        ]
    )


def quantize(model: keras.Model, calibration: Floats) -> bytes:
    def samples() -> Iterator[list[Floats]]:
        return ([image[None]] for image in calibration)

    image = keras.Input((SIZE, SIZE, 1), batch_size=1, name="image")
    converter = tf.lite.TFLiteConverter.from_keras_model(keras.Model(image, model(image)))
    converter.optimizations = [tf.lite.Optimize.DEFAULT]
    converter.representative_dataset = samples
    converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
    converter.inference_input_type = tf.int8
    converter.inference_output_type = tf.int8
    return bytes(converter.convert())


class Classifier:
    """The quantized model on TFLite's reference kernels."""

    def __init__(self, flatbuffer: bytes) -> None:
        self.interpreter = tf.lite.Interpreter(
            model_content=flatbuffer,
            experimental_op_resolver_type=tf.lite.experimental.OpResolverType.BUILTIN_REF,
        )
        self.interpreter.allocate_tensors()
        [self.input] = self.interpreter.get_input_details()
        [self.output] = self.interpreter.get_output_details()

    def input_for(self, image: Floats) -> NDArray[np.int8]:
        scale, zero_point = self.input["quantization"]
        stored: Floats = np.clip(np.round(image[None] / scale) + zero_point, -128, 127)
        return stored.astype(np.int8)

    def scores(self, image: Floats) -> NDArray[np.int8]:
        self.interpreter.set_tensor(self.input["index"], self.input_for(image))
        self.interpreter.invoke()
        return np.array(self.interpreter.get_tensor(self.output["index"])[0], np.int8)


def main() -> None:
    keras.utils.set_random_seed(1)
    rng = np.random.default_rng(1)
    images, classes = draw_set(6000, rng)
    model = make_model()
    model.compile(keras.optimizers.Adam(3e-3), "sparse_categorical_crossentropy")
    model.fit(images, classes, batch_size=32, epochs=5, verbose=2)

    flatbuffer = quantize(model, images[:200])
    classifier = Classifier(flatbuffer)
    images, classes = draw_set(1000, rng)
    answers = [classifier.scores(image).argmax() for image in images]
    print(f"The int8 model is right on {np.sum(classes == answers)} of {len(classes)} new images.")

    sample = draw(SAMPLE, rng)
    print(f"Its scores for the sample are {classifier.scores(sample)}.")
    (FOLDER / "shapes.tflite").write_bytes(flatbuffer)
    (FOLDER / "labels.txt").write_text("".join(f"{label}\n" for label in LABELS))
    np.save(FOLDER / f"{SAMPLE}.npy", classifier.input_for(sample))


if __name__ == "__main__":
    main()
