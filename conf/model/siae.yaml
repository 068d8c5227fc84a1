# @package _global_
# Stacked isomorphic autoencoder on the current row
defaults:
  - ssddfnn
  - _self_

window: 1
model:
  attention: none
  decode: original
  pretrain_rows: labelled
  head: top
  prediction_weight: 0.0
  neighbour_weight: 0.0
