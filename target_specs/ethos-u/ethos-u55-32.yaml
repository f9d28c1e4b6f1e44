schema: 1
name: ethos-u55-32
extends: ethos-u55
params: {macs_per_cycle: 32}
time: {checked: whole networks come within a factor of 2 of Vela's own estimates}
