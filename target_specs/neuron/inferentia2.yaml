schema: 1
name: inferentia2
description: AWS Inferentia2 (inf2), compiled by neuronx-cc
extends: neuroncore-v2
