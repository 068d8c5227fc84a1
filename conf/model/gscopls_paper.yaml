# @package _global_
# GSCO-PLS with the paper's plain mean of the two learners
defaults:
  - gscopls
  - _self_

recipe:
  combine: mean
