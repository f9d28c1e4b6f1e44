schema: 1
name: ethos-u85-1024
extends: ethos-u85
params: {macs_per_cycle: 1024}
