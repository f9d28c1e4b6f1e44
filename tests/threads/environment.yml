# scripts/setup_tools.sh reads the list under `dependencies`: keep it to one package a line.
name: opfit-threads
channels:
  - conda-forge
  - nodefaults
dependencies:
  - llvm-openmp=22  # Debian's would replace the system's other versions of it
