# @package _global_
# Sparse denoising autoencoder: ISDAE without the index loss
defaults:
  - isdae
  - _self_

model:
  gamma: 0.0
search:
  - model.beta=tag(log,interval(0.01,1))
  - model.masking=interval(0,0.3)
  - train.learning_rate=tag(log,interval(3e-4,2e-2))
