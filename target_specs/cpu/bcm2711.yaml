# The Raspberry Pi 4B's figures, for cpu.yaml. NEON only: no int8 dot product and no float16 arithmetic.
schema: 1
name: bcm2711
abstract: true

params:
  clock_mhz: {value: 1800, source: "raspberrypi/documentation; early boards run at 1500"}
  bandwidth_gb_per_s: {value: 5, source: twice the copy rate in sbc-bench, basis: observed}
  threads: {value: 4, source: raspberrypi/documentation}
  float32_lanes: {value: 4, source: cpufp, basis: observed}
  int8_lanes: {value: 8, source: NEON's widening multiplications, basis: assumed}
  float_efficiency: {value: 0.95, source: &fitted fitted to the published timings, basis: observed}
  int8_efficiency: {value: 0.7, source: *fitted, basis: observed}
  depthwise_efficiency: {value: 0.12, source: *fitted, basis: observed}
  thread_scaling: {value: 0.6, source: *fitted, basis: observed}
