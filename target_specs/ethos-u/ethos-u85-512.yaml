schema: 1
name: ethos-u85-512
extends: ethos-u85
params: {macs_per_cycle: 512}
