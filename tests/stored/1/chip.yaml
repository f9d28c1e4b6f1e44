schema: 1
name: chip
description: A chip for every key
extends: [family.yaml]
fingerprint: 0x0900000000000003
params: {max_kernel: 3, clock_mhz: {value: 64, source: the board}}
rules:
  any.rank: off
  mul.square: {effect: error}
time: {checked: against nothing}
