# @package _global_
# ISDAE's grid search over alpha and gamma, ranked by validation F1
defaults:
  - override /data: coal_sim
  - override /model: isdae

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      model.alpha: 0.1,0.3,1.0,3.0,10.0
      model.gamma: 0.1,0.3,1.0,3.0,10.0
