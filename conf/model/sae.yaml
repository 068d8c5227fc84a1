# @package _global_
# Stacked autoencoder on the current row
defaults:
  - ssddfnn
  - _self_

window: 1
model:
  attention: none
  decode: input
  pretrain_rows: all
  head: top
  prediction_weight: 0.0
  neighbour_weight: 0.0
