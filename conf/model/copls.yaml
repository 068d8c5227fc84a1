# @package _global_
# CO-PLS: co-trained PLS on the first and second half of the tags, with their plain mean
defaults:
  - gscopls
  - _self_

recipe:
  views: halves
  combine: mean
