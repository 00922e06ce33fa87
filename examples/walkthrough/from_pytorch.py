"""Writes a small PyTorch network as model.tflite, in int8, in the current folder.

Needs `pip install torch onnxscript onnx2tf==2.6.9`. Put your own trained model and real inputs in
place of the random ones: the inputs decide each tensor's scale.
"""

import shutil

import numpy as np
import onnx2tf
import torch
from torch import nn

torch.manual_seed(0)
model = nn.Sequential(
    nn.Conv2d(3, 16, 3, stride=2, padding=1),
    nn.ReLU(),
    nn.Conv2d(16, 32, 3, stride=2, padding=1),
    nn.ReLU(),
    nn.AdaptiveAvgPool2d(1),
    nn.Flatten(),
    nn.Linear(32, 10),
).eval()
samples = torch.rand(32, 3, 64, 64)
torch.onnx.export(model, (samples[:1],), "model.onnx", input_names=["image"], external_data=False)

# The converted model is NHWC, and so are its samples. They are already normalised: mean 0, std 1.
np.save("samples.npy", samples.permute(0, 2, 3, 1).numpy())
onnx2tf.convert(
    input_onnx_file_path="model.onnx",
    output_folder_path="converted",
    output_integer_quantized_tflite=True,
    custom_input_op_name_np_data_path=[["image", "samples.npy", 0.0, 1.0]],
)
shutil.copy("converted/model_full_integer_quant.tflite", "model.tflite")
