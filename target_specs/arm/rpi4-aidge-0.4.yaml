schema: 1
name: rpi4-aidge-0.4
description: Raspberry Pi 4B with Aidge's C++ export 0.4.1
extends: [aidge-0.4, bcm2711]
fallback: rpi4
