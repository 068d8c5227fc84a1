# @package _global_
# Sparse denoising autoencoder: ISDAE without the index loss
defaults:
  - isdae
  - _self_

model:
  gamma: 0.0
