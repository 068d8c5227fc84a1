# @package _global_
# ISDAE: grades operation and names the cause (Chu et al.)
defaults:
  - override /recipe: cascade

window: 1
model:
  _target_: softsensor_cli.models.isdae.SparseAutoencoder
  hidden: 20      # raised to one and a half times the inputs where that is more
  alpha: 1.0      # weight of reconstruction and sparsity
  beta: 0.1       # weight of sparsity within that
  gamma: 1.0      # weight of the index loss
  rho: 0.1        # the mean activation that sparsity asks for
  masking: 0.1
members: 8
train:
  learning_rate: 0.005
supports:
  recipe: [cascade]
  feedback: [none, bias]
search:
  - model.alpha=tag(log,interval(0.1,10))
  - model.gamma=tag(log,interval(0.1,10))
  - model.masking=interval(0,0.3)
