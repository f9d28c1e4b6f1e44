schema: 1
name: ethos-u85-2048
extends: ethos-u85
params: {macs_per_cycle: 2048}
