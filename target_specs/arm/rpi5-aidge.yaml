schema: 1
name: rpi5-aidge
description: Raspberry Pi 5 with Aidge's C++ export
extends: [aidge, bcm2712]
fallback: rpi5
