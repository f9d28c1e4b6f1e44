# Vela has one list of limits for the U55 and the U65.
schema: 1
name: ethos-u65
description: Arm Ethos-U65 microNPU, compiled by Vela
extends: ethos-u55
abstract: true
