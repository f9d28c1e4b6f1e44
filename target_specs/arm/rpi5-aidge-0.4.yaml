schema: 1
name: rpi5-aidge-0.4
description: Raspberry Pi 5 with Aidge's C++ export 0.4.1
extends: [aidge-0.4, bcm2712]
fallback: rpi5
