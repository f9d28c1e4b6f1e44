# Inferentia2 and Trainium have the same cores and the same compiler.
#
# neuronx-cc judges each use of an operator, and its published lists lack even convolution. So this
# is the first generation's table, with what the compiler's error codes (such as EVRF018, under
# compiler/error-codes in aws-neuron/aws-neuron-sdk) add and take away.
#
# There is no `casts_to`: since Neuron 2.27, float32 is narrowed only on request, by --auto-cast.
schema: 1
name: neuroncore-v2
extends: neuron
abstract: true
next_step: Check the PyTorch model with torch_neuronx.analyze, then trace it. Before Neuron 2.27, pass
  --auto-cast none to keep matrix products out of bfloat16.
follows: neuronx-cc 2.27 (Neuron 2.32)
retired: [pow.exponent]

params:
  device_gib: 32
  clock_mhz: {value: 2900, source: "95 TFLOPS a core in neuron-hardware, on an array of 128 x 128"}
  bandwidth_gb_per_s: {value: 410 * 2 ^ 30 / 1e9, source: half the chip's in neuron-hardware}
  vector_ops_per_cycle: {value: 800, source: 2.3 TFLOPS a core in neuron-hardware}
  on_chip_bytes: {value: 24 * 2 ^ 20, source: trainium_inferentia2_arch.rst}
  array_side: {value: 128, source: trainium_inferentia2_arch.rst}
  float32_cycles:
    value: 1
    source: compiled with --auto-cast matmult, as AWS's benchmarks are; it is 4 without
    basis: assumed
  # The defaults of PartitionerConfig; -1 is unchecked.
  model_support_percentage_threshold: 0.5
  min_subgraph_size: -1
  max_subgraph_count: -1
  integer_types: "['int8', 'uint8', 'int16', 'uint16', 'int32', 'uint32', 'int64', 'uint64']"

ops:
  ScatterND, ScatterElements, Scatter, GatherND, GatherElements:
    {source: the neuronx-cc release notes}
  RMSNormalization: {source: neuronx-cc error EHCA005}
  NonMaxSuppression, NonZero, Unique, Compress: {source: neuronx-cc error EMOD025, basis: assumed}
  RoiAlign: {basis: assumed}
  QuantizeLinear, DequantizeLinear, DynamicQuantizeLinear, FixNeuron, ConvInteger, MatMulInteger:
    says: &no_route The chip has int8, but no source shows the compiler taking such a quantized model
    source: pytorch-neuron-supported-operators.rst
    basis: assumed
  DFT, STFT:
    runs: never
    says: The compiler has no Fourier transform
    source: the neuronx-cc documentation's examples of unsupported operators
    hint: Compute it before the model, or as a product with a constant matrix.

rules:
  numbers.quantized: {says: *no_route, source: pytorch-neuron-supported-operators.rst, basis: assumed}
  numbers.float8:
    check: "[inputs, outputs].type not in ['float8e4m3fnuz', 'float8e5m2fnuz']"
    says: The compiler has no 8-bit floats without a negative zero
    source: neuronx-cc error EVRF005
    hint: Use float16 or bfloat16.
  pow.int64:
    ops: [Pow]
    check: input.type not in ['int64', 'uint64']
    effect: warn
    says: A power of 64-bit integers is computed in 32 bits, or with --implicit-integer-downcast=none
      is refused
    source: neuronx-cc error EVRF062; the neuronx-cc release notes
    hint: Cast to int32 or float32 first, or pass --implicit-integer-downcast=pow.
  pool.dilation:
    ops: [MaxPool, AveragePool]
    check: dilation <= 1
    says: Pools cannot be dilated
    source: neuronx-cc error EVRF018
    hint: Use a plain pool.
  deconv.dilation:
    ops: [ConvTranspose]
    when: max(stride) > 1
    check: dilation <= 1
    says: A transposed convolution cannot have both a stride and a dilation
    source: neuronx-cc error EVRF010
    basis: assumed
    hint: Write the dilation into the kernel, as zeros.
  top-k.type:
    ops: [TopK]
    check: input.type not in ['int32', 'int64']
    says: TopK takes no 32-bit or 64-bit integers
    source: neuronx-cc error EVRF013
    hint: Cast to float32 first, which is exact up to 2^24.
  scatter.reduction:
    ops: [ScatterND, ScatterElements]
    when: attr.reduction != 'none'
    check: input.type not in integer_types and input.type != 'bool'
    says: A scatter that reduces takes no integers or booleans
    source: neuronx-cc errors EVRF016 and EVRF060
    hint: Cast to float32 around it, which is exact up to 2^24.
  dense.int64:
    ops: [MatMul, Gemm]
    check: input.type not in ['int64', 'uint64']
    effect: warn
    says: A product of 64-bit integers goes through float32, or with --implicit-integer-downcast=none
      is refused
    source: neuronx-cc error EVRF035; the neuronx-cc release notes
    hint: Cast to float32 first, or pass --implicit-integer-downcast=dot; either is exact up to 2^24.
  index.run-time:
    ops: [ScatterND, GatherND, GatherElements]
    check: inputs[1].constant
    effect: warn
    says: The compiler takes only some gathers, and updates a slice only at a constant index
    source: the neuronx-cc release notes
    basis: assumed
    hint: Confirm it with torch_neuronx.analyze.
  # Token ids and indices are int64 too, and lose nothing; only a constant can show a loss.
  precision.int64:
    ops: [Add, Sub, Mul, Div, Mod, Min, Max, Equal, Less, LessOrEqual, Greater, GreaterOrEqual]
    when: input.type == 'int64'
    check: -(2 ^ 31) <= constant_inputs.value <= 2 ^ 31 - 1
    effect: warn
    says: int64 is computed in int32, which cannot hold this constant
    source: the Neuron data-types page
    hint: Do this arithmetic on the CPU.
  precision.integer-product:
    ops: [MatMul, Gemm]
    when: form == 'plain' and input.type in integer_types and input.type not in ['int64', 'uint64']
    effect: warn
    says: A product of integers goes through float32, which is exact only up to 2^24
    source: the Neuron data-types page
    hint: Check that the sums stay below that, or compute it on the CPU.

# The partitioner moves nothing: where one of its limits is broken, the trace fails.
partition:
  partition.opt-in:
    when: subgraphs > target_subgraphs
    effect: warn
    says: Part of the model needs the CPU, and the trace fails on that unless partitioning is turned on
    source: the torch-neuronx trace reference
    hint: Pass partitioner_config=torch_neuronx.PartitionerConfig(), or trace only the supported part.
  partition.supported-share:
    check: target_share >= model_support_percentage_threshold
    effect: error
    says: The partitioner fails if too little of the model is supported
    source: the torch-neuronx trace reference
    hint: Lower model_support_percentage_threshold, or trace only the supported part.
  partition.subgraph-size:
    check: len(layers) >= min_subgraph_size
    effect: error
    says: The partitioner fails on a subgraph below min_subgraph_size
    source: the torch-neuronx trace reference
    hint: Lower min_subgraph_size, or send these operators to the CPU with ops_to_partition.
  partition.subgraph-count:
    when: max_subgraph_count >= 0
    check: subgraphs <= max_subgraph_count
    effect: error
    says: The partitioner fails on more subgraphs than max_subgraph_count, the CPU's included
    source: the torch-neuronx graph partitioner application note
    hint: Raise max_subgraph_count, or replace the operators that split the model.
