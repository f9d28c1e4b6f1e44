# What `make bench` and the Python part of `make lint` use. opfit itself needs none of it.
name: opfit-bench
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - onnxruntime=1.24.*=*cpu*
  - onnx
  - numpy
  - mypy>=1.11
  - ruff>=0.6
