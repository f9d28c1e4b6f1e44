# Other people's readers of the formats that opfit writes. opfit itself needs none of them.
name: opfit-formats
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - jsonschema>=4.18,<5
  - cmarkgfm  # GitHub's Markdown
  - actionlint>=1.7,<2
  - markdown-it-py>=3,<5  # reads the manual, for tests/docs
