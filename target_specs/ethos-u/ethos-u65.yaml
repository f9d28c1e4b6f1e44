# Vela has one list of limits for the U55 and the U65.
schema: 1
name: ethos-u65
description: Arm Ethos-U65 microNPU, compiled by Vela
extends: ethos-u55
abstract: true

params:
  clock_mhz: {value: 1000, source: &sample Vela's sample system for the U65, basis: assumed}
  bandwidth_gb_per_s: {value: 16, source: *sample, basis: assumed}
  weight_bandwidth_gb_per_s: {value: 3.75, source: *sample, basis: assumed}
