# @package _global_
# Melt index of three polyethylene products, 12 tags
data:
  _target_: softsensor_cli.data.public.polyethylene
  product: null  # 7001, 7501 or 8001; null is all three
  window: 4
split:
  by_segment: true
  test_fraction: 0.2
