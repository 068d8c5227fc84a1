# @package _global_
# Chen et al.: GSCO-PLS against CO-PLS and PLS on Tennessee Eastman, with 10 to 50% of the results
defaults:
  - override /data: tep
  - override /feedback: none

window: 1
data:
  window: 1
labels:
  every: null
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      labels.fraction: 0.1,0.2,0.3,0.4,0.5
      model: gscopls_paper,gscopls,copls,pls
      seed: range(20)
