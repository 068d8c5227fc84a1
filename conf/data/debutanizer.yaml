# @package _global_
# Butane in the bottoms of a refinery debutanizer, 7 tags
data:
  _target_: softsensor_cli.data.public.debutanizer
  rows: 2300
  window: 30
split:
  test_start: 1600
labels:
  fraction: 0.4
  delay: 8
