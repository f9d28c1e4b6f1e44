# Vela has one list of limits for the U55 and the U65.
schema: 1
name: ethos-u65
description: Arm Ethos-U65 microNPU, compiled by Vela
extends: ethos-u55
abstract: true

params:
  # Activations are in SRAM while they fit, and the rest is in DRAM.
  clock_mhz: {value: 1000, source: &sample Vela's default system for the U65, basis: assumed}
  bandwidth_gb_per_s: {value: 16, source: *sample, basis: assumed}
  weight_bandwidth_gb_per_s: {value: 8, source: fitted to Vela's estimates for that system, basis: assumed}
  dram_gb_per_s: 12
  spill_gb_per_s: 8
  pixel_ms: 5 / cycles_per_ms
  step_ms: 9000 / cycles_per_ms
  matmul_passes: 1.3 * macs_per_cycle / 64

partition:
  memory.sram: off
