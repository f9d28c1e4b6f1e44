schema: 1
name: ethos-u55-32
extends: ethos-u55
params: {macs_per_cycle: 32}
