# @package _global_
# Chu et al.: ISDAE against SDAE, KT-PLS and logistic regression, on a simulated coal cyclone
defaults:
  - override /data: coal_sim
  - override /feedback: none

members: 1
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      model: isdae,sdae,ktpls,logistic
      seed: range(5)
