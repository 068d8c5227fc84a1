# @package _global_
# A CNN whose kernels also span neighbouring tags
defaults:
  - tscnn
  - _self_

model:
  kernel_rows: [11, 10]
  kernel_tags: [2, 2]
  pool_tags: [1, 2]
