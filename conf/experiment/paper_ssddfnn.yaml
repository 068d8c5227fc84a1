# @package _global_
# Guo et al.: SS-DDFNN against SAE, GSTAE, SIAE and SS-SIAE, with 40% of the results
defaults:
  - override /feedback: none

members: 1
labels:
  fraction: 0.4
  every: null
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      data: debutanizer,polyethylene
      model: ssddfnn_paper,ssddfnn,sae,gstae,siae,sssiae
      seed: range(5)
