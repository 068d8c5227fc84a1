# @package _global_
# Accuracy case: debutanizer with a result every 10 rows, known 8 rows late
defaults:
  - override /data: debutanizer

data:
  window: 30
split:
  test_start: 1600
labels:
  fraction: null
  every: 10
  delay: 8
