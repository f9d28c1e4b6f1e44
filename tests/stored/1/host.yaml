schema: 1
name: host
device: MCU
params:
  clock_mhz: {value: 1, source: a placeholder}
ops: [Neg]
time:
  layers:
    any: {compute: 256 / clock_mhz}
