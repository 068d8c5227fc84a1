# @package _global_
# TS-CNN: convolutions along time, shared by the tags (Zhao et al.)
min_window: 60
scaling: minmax
model:
  _target_: softsensor_cli.models.convolution.ConvolutionalSensor
  channels: [16, 32]
  kernel_rows: [13, 13]  # for a window of 60; they scale with it
  kernel_tags: [1, 1]
  pool_tags: [1, 1]
  dense: 128
  dropout: 0.5
train:
  epochs: 400
  batch_size: 80
  learning_rate: 0.001
  patience: 50
  epoch_steps: 10
search:
  - train.learning_rate=tag(log,interval(2e-4,5e-3))
  - model.dense=32,64,128
  - model.dropout=interval(0,0.6)
