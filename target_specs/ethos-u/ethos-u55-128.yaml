schema: 1
name: ethos-u55-128
extends: ethos-u55
params: {macs_per_cycle: 128}
