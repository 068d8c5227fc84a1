# @package _global_
# SS-DDFNN with the paper's own attention: one set of dot-product weights for all tags
defaults:
  - ssddfnn
  - _self_

model:
  attention: paper
