schema: 1
name: ethos-u65-512
extends: ethos-u65
params: {macs_per_cycle: 512}
time: {checked: whole networks come within a factor of 2 of Vela's own estimates}
