schema: 1
name: rpi4-aidge
description: Raspberry Pi 4B with Aidge's C++ export
extends: [aidge, bcm2711]
fallback: rpi4
