# The Raspberry Pi 5's figures, for cpu.yaml. NEON with the int8 dot product and float16; no i8mm and
# no bfloat16.
schema: 1
name: bcm2712
abstract: true

params:
  clock_mhz: {value: 2400, source: raspberrypi/documentation}
  bandwidth_gb_per_s: {value: 11.8, source: twice the copy rate in sbc-bench, basis: observed}
  threads: {value: 4, source: raspberrypi/documentation}
  float32_lanes: {value: 8, source: cpufp, basis: observed}
  float16_lanes: {value: 16, source: cpufp, basis: observed}
  int8_lanes: {value: 32, source: cpufp, basis: observed}
  float_efficiency: {value: 0.95, source: &fitted fitted to the published timings, basis: observed}
  int8_efficiency: {value: 0.5, source: *fitted, basis: observed}
  depthwise_efficiency: {value: 0.09, source: *fitted, basis: observed}
  thread_scaling: {value: 0.9, source: *fitted, basis: observed}
