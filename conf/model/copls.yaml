# @package _global_
# CO-PLS: co-trained PLS on the first and second half of the tags
defaults:
  - gscopls
  - _self_

recipe:
  views: halves
