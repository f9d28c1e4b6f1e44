schema: 1
name: strict
extends: [chip.yaml]
refusal: error
