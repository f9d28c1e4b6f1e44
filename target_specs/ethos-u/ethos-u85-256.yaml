schema: 1
name: ethos-u85-256
extends: ethos-u85
params: {macs_per_cycle: 256}
