# TFLite custom operators that stand for a whole compiled subgraph, and who writes each.
ethos-u: Vela, for an Ethos-U
edgetpu-custom-op: the Edge TPU Compiler
NeutronGraph: NXP's Neutron converter
DISPATCH_OP: a LiteRT compiler plugin, for a vendor's NPU
