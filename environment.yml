# scripts/setup.sh reads the list under `dependencies`: keep it to one package a line.
name: opfit
channels:
  - conda-forge
  - nodefaults
dependencies:
  - libonnx=1.22  # which symbols it exports changes from one release to the next
  - onnx=1.22  # for the operator tests that it holds
  - libprotobuf  # libonnx settles the version
  - libboost-headers>=1.88,<2
  - yaml-cpp=0.8
  - cli11>=2.4,<3
  - doctest>=2.4.11,<3
  - fmt=12
  - nlohmann_json>=3.11,<4
  - cmake>=3.25,<5
  - ninja>=1.11
