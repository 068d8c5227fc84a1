# @package _global_
# Zhao et al.: TS-CNN against a 2-D CNN and two belief networks, on a simulated kiln split at random
defaults:
  - override /data: kiln_sim
  - override /feedback: none

members: 1
split:
  shuffle: true
  test_fraction: 0.134  # the paper tests on 110 of 822 results
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      model: tscnn,cnn2d,dbn,cdbn
      seed: range(5)
