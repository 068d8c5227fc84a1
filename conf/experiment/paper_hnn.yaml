# @package _global_
# Yang et al.: HNN against NARX, SVM and GRU, on two simulated plants
defaults:
  - override /feedback: none

members: 1
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      data: lfsr_sim,propylene_sim
      model: hnn,narx,svm,gru
      seed: range(5)
