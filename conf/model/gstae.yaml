# @package _global_
# Gated stacked target-related autoencoder on the current row
defaults:
  - ssddfnn
  - _self_

window: 1
model:
  attention: none
  decode: input
  pretrain_rows: labelled
  head: gated
  prediction_weight: 1.6
  neighbour_weight: 0.0
