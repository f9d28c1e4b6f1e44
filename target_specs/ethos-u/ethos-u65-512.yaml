schema: 1
name: ethos-u65-512
extends: ethos-u65
params: {macs_per_cycle: 512}
