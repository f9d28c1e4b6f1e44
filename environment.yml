# scripts/setup.sh reads the list under `dependencies`: keep it to one package a line.
# Nothing here is linked into opfit. cmake/bundled/ pins the libraries that are.
name: opfit
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cmake>=3.25,<5
  - ninja>=1.11
  - python=3.12
  - unearth>=0.17,<1  # fetches the sources of cmake/bundled/
  - libprotobuf=3.21.12  # for protoc
  # Headers, which serve every architecture.
  - libboost-headers>=1.88,<2
  - cli11>=2.4,<3
  - doctest>=2.4.11,<3
  - nlohmann_json>=3.11,<4
  # Other people's readers of the formats that opfit writes, for the tests.
  - jsonschema>=4.18,<5
  - cmarkgfm  # GitHub's Markdown
  - actionlint>=1.7,<2
  - markdown-it-py>=3,<5  # reads the manual
