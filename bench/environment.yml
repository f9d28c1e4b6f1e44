# What `make bench`, the seeds of `make fuzz` and the Python part of `make lint` use. It is large, and
# neither the build nor `make test` needs it.
name: opfit-bench
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - onnxruntime=1.24.*=*cpu*
  - onnx>=1.21
  - numpy
  - mypy>=1.11
  - ruff>=0.6
