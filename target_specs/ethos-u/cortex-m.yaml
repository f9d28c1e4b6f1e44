# The host of an Ethos-U. No source gives its speed, and its memory depends on the board, so this
# holds no figures and no limits: it says where a refused layer goes, not that it is practical there.
schema: 1
name: cortex-m
description: Arm Cortex-M, the host of an Ethos-U; no limits or figures are known, so nothing is checked
device: CPU
takes: TFLite models, through TensorFlow Lite for Microcontrollers
next_step: opfit has no operator list, speed or memory size for this CPU, and takes everything to run.
  Check that the runtime has each kernel, and measure on the board.

unlisted: {runs: alone}
