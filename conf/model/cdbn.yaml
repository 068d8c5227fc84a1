# @package _global_
# Deep belief network with continuous units
defaults:
  - dbn
  - _self_

model:
  widths: [125, 20]
  continuous: true
  sigma: 0.2
