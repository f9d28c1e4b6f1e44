schema: 1
name: ethos-u85-256
extends: ethos-u85
params: {macs_per_cycle: 256}
time: {checked: whole networks come within a factor of 2 of Vela's own estimates}
