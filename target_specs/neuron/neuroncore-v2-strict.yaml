# How to mirror a PartitionerConfig of your own. The tests of its two optional limits use this one.
schema: 1
name: neuroncore-v2-strict
extends: neuroncore-v2
abstract: true
params: {min_subgraph_size: 2, max_subgraph_count: 3}
