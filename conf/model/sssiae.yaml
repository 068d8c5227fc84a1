# @package _global_
# Semi-supervised stacked isomorphic autoencoder on the current row
defaults:
  - ssddfnn
  - _self_

window: 1
model:
  attention: none
  decode: original
  pretrain_rows: both
  head: top
  prediction_weight: 1.0
  neighbour_weight: 0.0
